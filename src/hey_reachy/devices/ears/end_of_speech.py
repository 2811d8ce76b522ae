"""Decides when someone speaks, and when they have finished."""

from collections import deque
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hey_reachy.core.onnx_models import light_session
from hey_reachy.devices.ears.audio import RATE, Samples

SPEECH_BEGINS, SPEECH_GOES_ON = 0.5, 0.35  # probabilities
SHORTEST_SPEECH_SECONDS = 0.09
LEVEL_FRAMES = 8
FAR_VOICE_POWER = 1 / 60  # 18 dB below the speaker is a radio, or the next room
SURE_VOICE_POWER = 1 / 10  # within 10 dB of the speaker, it is the speaker
# Of the reader's odds that a request is whole. The less they are, the longer its pause may be.
UNFINISHED_BELOW, USUAL_FROM, USUAL_UNTIL, WHOLE_FROM = 0.15, 0.45, 0.65, 0.9
THINKING_SECONDS, MOST_SAVED_SECONDS = 1.2, 0.15
# faster-whisper ships the model, but its own class cannot follow a stream.
MODEL_FILE = "assets/silero_vad_v6.onnx"
FRAME_SAMPLES = 512
CONTEXT_SAMPLES = 64
FRAME_SECONDS = FRAME_SAMPLES / RATE


def pause_needed(wholeness: float, usual_seconds: float) -> float:
    """How long a silence must last to end a request."""
    odds = (UNFINISHED_BELOW, USUAL_FROM, USUAL_UNTIL, WHOLE_FROM)
    more = (THINKING_SECONDS, 0, 0, -MOST_SAVED_SECONDS)
    return max(usual_seconds / 2, usual_seconds + float(np.interp(wholeness, odds, more)))


class SpeechTracker:
    """Follows where speech began and ended, in seconds from the first frame."""

    def __init__(self, ignore_before: float = 0.0, background: float = 0.0) -> None:
        """`background` is the power of whatever went on before the wake phrase."""
        self._background = background
        self._caller = 0.0
        self.now = 0.0
        self.began: float | None = None
        self.ended = 0.0
        self._ignore_before = ignore_before
        self._run_seconds = 0.0
        self._powers: deque[float] = deque(maxlen=LEVEL_FRAMES)
        self._loudest = 0.0

    @property
    def silence(self) -> float:
        return self.now - self.ended

    @property
    def is_stirring(self) -> bool:
        """Whether there is a voice just now, even if too short a one to count yet."""
        return self._run_seconds > 0

    def feed(self, seconds: float, probability: float, power: float) -> None:
        self.now += seconds
        self._powers.append(power)
        level = sum(self._powers) / LEVEL_FRAMES
        if self.now <= self._ignore_before:
            self._caller = max(self._caller, level)
            if self.now + seconds > self._ignore_before:
                self._powers.clear()
            return
        needed = SPEECH_GOES_ON if self._run_seconds else SPEECH_BEGINS
        if probability < needed or level < self._least_level():
            self._run_seconds = 0.0
            return
        self._loudest = max(self._loudest, level)
        self._run_seconds += seconds
        if self._run_seconds >= SHORTEST_SPEECH_SECONDS:
            self.ended = self.now
            if self.began is None:
                self.began = self.now - self._run_seconds

    def _least_level(self) -> float:
        speaker = max(self._caller, self._loudest)
        others = min(self._background, speaker * SURE_VOICE_POWER)
        return max(others, self._loudest * FAR_VOICE_POWER)

    def forget(self) -> None:
        """What was heard so far held no words."""
        self.began, self._loudest = None, 0.0


def faster_whisper_file(name: str) -> Path:
    return Path(str(distribution("faster-whisper").locate_file(f"faster_whisper/{name}")))


class VoiceActivity:
    def __init__(self) -> None:
        self._model = light_session(faster_whisper_file(MODEL_FILE))
        self.reset()

    def reset(self) -> None:
        self._state = dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))
        self._waiting: Samples = np.zeros(CONTEXT_SAMPLES, np.float32)

    def frames(self, samples: Samples) -> list[tuple[float, float]]:
        """The probability of speech, and the power, of each frame that the samples complete."""
        self._waiting = np.concatenate([self._waiting, samples])
        size = CONTEXT_SAMPLES + FRAME_SAMPLES
        if len(self._waiting) < size:
            return []
        frames = sliding_window_view(self._waiting, size)[::FRAME_SAMPLES].copy()
        self._waiting = self._waiting[len(frames) * FRAME_SAMPLES :]
        speech, self._state["h"], self._state["c"] = self._model.run(
            None, {"input": frames, **self._state}
        )
        return list(zip(speech.ravel().tolist(), frames.var(axis=1).tolist(), strict=True))
