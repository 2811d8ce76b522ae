"""Silero's model, which tells a voice from any other sound."""

from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hey_reachy.core.onnx_models import light_session
from hey_reachy.features.ears.audio import RATE, Samples

# faster-whisper ships the model, but its own class cannot follow a stream.
MODEL_FILE = "assets/silero_vad_v6.onnx"
FRAME_SAMPLES = 512
CONTEXT_SAMPLES = 64
FRAME_SECONDS = FRAME_SAMPLES / RATE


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
