"""Judges one spoken call: how loud it and the room were, what was heard, and what to change."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hey_reachy.core.installation import command
from hey_reachy.features.ears.audio import RATE, Samples, block_powers, samples_in, to_blocks
from hey_reachy.features.ears.checks import CLIPPED
from hey_reachy.features.ears.dictation import Heard
from hey_reachy.features.ears.listener import Listener, calls_in
from hey_reachy.features.ears.microphone import ONLY_ZEROS
from hey_reachy.features.ears.recordings import TRAILING_SILENCE_SECONDS

SILENT_DBFS = -100.0
FAINT_DBFS = -55.0
LEAST_OVER_NOISE_DB = 15.0  # at 10 dB, the rooms benchmark loses many words
MOST_CLIPPED_SHARE = 0.001


@dataclass(frozen=True)
class Trial:
    voice_dbfs: float | None
    noise_dbfs: float
    is_clipped: bool
    heard: Heard | None
    """None if it did not wake."""
    all_words: str

    @property
    def is_good(self) -> bool:
        return not any(self._advice())

    def report(self) -> str:
        voice = "none was found"
        if self.voice_dbfs is not None:
            over = self.voice_dbfs - self.noise_dbfs
            voice = f"{self.voice_dbfs:.0f} dBFS, which is {over:.0f} dB above the noise"
        lines = [
            f"Noise: {self.noise_dbfs:.0f} dBFS",
            f"Voice: {voice}",
            f"Woke:  {'yes' if self.heard else 'no'}",
            f"Heard: {(self.heard.text if self.heard else self.all_words) or 'no words'}",
        ]
        return "\n".join([*lines, "", *([*self._advice()] or ["It hears you well from there."])])

    def _advice(self) -> Iterator[str]:
        if self.voice_dbfs is None:
            is_dead = self.noise_dbfs <= SILENT_DBFS
            yield f"The microphone {ONLY_ZEROS}" if is_dead else "Come closer, or check MIC_DEV."
            return
        if self.is_clipped:
            yield "The sound is so loud that it clips. Lower the microphone's gain in alsamixer."
        if self.voice_dbfs < FAINT_DBFS:
            yield "Your voice is faint. Raise the microphone's gain in alsamixer, or come closer."
        if self.voice_dbfs - self.noise_dbfs < LEAST_OVER_NOISE_DB:
            yield "The room is nearly as loud as you. Move the robot away from the noise."
        if not self.heard:
            yield f"It missed the wake phrase. Run {command('teach')}, or raise WAKE_SENSITIVITY."
        elif self.heard.words.is_unsure or not self.heard.text:
            yield (
                "It was not sure of your words. Move the robot closer, and away from bare walls. "
                "WHISPER_MODEL=small.en hears better, but is slower."
            )


def try_room(sound: Samples, listener: Listener) -> Trial:
    padded = np.pad(sound, (0, samples_in(TRAILING_SILENCE_SECONDS)))
    blocks = [*to_blocks([padded[:, None]], RATE)]
    heard = next((each for _, each in calls_in(blocks, listener)), None)
    voice = listener.transcriber.voiced_part(sound)
    return Trial(
        voice_dbfs=_dbfs(voice, 90) if len(voice) else None,
        noise_dbfs=_dbfs(sound, 25),
        is_clipped=bool(np.mean(np.abs(sound) >= CLIPPED) > MOST_CLIPPED_SHARE),
        heard=heard,
        all_words="" if heard else listener.transcriber.words_in_recording(blocks),
    )


def _dbfs(samples: Samples, percentile: float) -> float:
    power = np.percentile(powers, percentile) if len(powers := block_powers(samples)) else 0.0
    return max(SILENT_DBFS, float(10 * np.log10(power + 1e-20)))
