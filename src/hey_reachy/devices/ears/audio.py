"""The one form in which the listener takes sound: 16 kHz mono, in blocks of 100 ms."""

import time
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np
import soxr
from numpy.typing import NDArray

RATE = 16_000
BLOCK_SECONDS = 0.1
BLOCK_SAMPLES = round(RATE * BLOCK_SECONDS)
# The end of a request is followed more closely.
STEP_SECONDS = BLOCK_SECONDS / 4
STEP_SAMPLES = round(RATE * STEP_SECONDS)
Samples = NDArray[np.float32]
"""From -1 to 1."""
MEMORY_SECONDS = 10.0  # a sound card's clock drifts, and a full buffer loses sound


def to_blocks(chunks: Iterable[Samples], rate: int, size: int = BLOCK_SAMPLES) -> Iterator[Samples]:
    """Convert chunks of any length and rate, with one column for each channel."""
    resampler = soxr.ResampleStream(rate, RATE, 1)
    waiting = np.zeros(0, dtype=np.float32)
    for chunk in chunks:
        mono = np.clip(np.nan_to_num(chunk.mean(axis=1)), -1, 1)
        waiting = np.concatenate([waiting, resampler.resample_chunk(mono)])
        while len(waiting) >= size:
            block, waiting = waiting[:size], waiting[size:]
            yield block


def in_steps(blocks: Iterable[Samples]) -> Iterator[Samples]:
    return (step for block in blocks for step in block.reshape(-1, STEP_SAMPLES))


def samples_in(seconds: float) -> int:
    return max(0, round(seconds * RATE))


def last(seconds: float, samples: Samples) -> Samples:
    return samples[max(0, len(samples) - samples_in(seconds)) :]


def block_powers(samples: Samples) -> Samples:
    whole = samples[: len(samples) - len(samples) % BLOCK_SAMPLES]
    return np.asarray(whole.reshape(-1, BLOCK_SAMPLES).var(axis=1), np.float32)


def loud_power(samples: Samples) -> float:
    """That of its louder moments. One loud block does not count."""
    return float(np.percentile(block_powers(samples), 85))


class SoundClock:
    def __init__(self) -> None:
        self._seconds = 0.0
        self._starts: deque[float] = deque(maxlen=round(MEMORY_SECONDS / STEP_SECONDS))

    def count(self, sound: Samples) -> None:
        self._seconds += len(sound) / RATE
        self._starts.append(time.monotonic() - self._seconds)

    def moment(self, seconds_ago: float) -> float:
        """The monotonic time of so long before the last sample. No sound comes early."""
        return min(self._starts, default=time.monotonic()) + self._seconds - seconds_ago
