"""A piece of sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

LEVEL_SECONDS = 0.04
FULL_LEVEL = 0.15  # the root mean square of a stressed vowel


@dataclass(frozen=True, eq=False)
class Sound:
    samples: NDArray[np.float32]
    """Mono, from -1 to 1."""
    rate: int

    @classmethod
    def read(cls, file: Path | BinaryIO) -> "Sound":
        samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
        return cls(samples.mean(axis=1), rate)

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def levels(self) -> list[float]:
        """How loud each LEVEL_SECONDS of it is, from 0 to 1."""
        size = round(LEVEL_SECONDS * self.rate)
        blocks = self.samples[: len(self.samples) // size * size].reshape(-1, size)
        return [min(1.0, float(level) / FULL_LEVEL) for level in blocks.std(axis=1)]

    def frames(self, rate: int, channels: int) -> NDArray[np.float32]:
        """The same sound for a device of that rate, with one column for each channel."""
        # Piper fills the whole scale, and resampling overshoots it a little.
        samples = np.clip(soxr.resample(self.samples, self.rate, rate), -1, 1)
        return np.repeat(samples[:, None], channels, axis=1)


def chime() -> Sound:
    """Two quick rising notes."""
    return _notes((660, 990), 0.07, 0.25)


def bell() -> Sound:
    return _notes((880, 1109, 1319, 1760), 0.16, 0.9)


def _notes(pitches: Sequence[int], seconds_each: float, level: float) -> Sound:
    rate = 16_000
    seconds = np.arange(round(seconds_each * rate)) / rate
    notes = [np.sin(2 * np.pi * hertz * seconds) * np.hanning(len(seconds)) for hertz in pitches]
    return Sound(level * np.concatenate(notes, dtype=np.float32), rate)
