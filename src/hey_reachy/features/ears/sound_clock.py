"""Tells when sound was made, even while the listener is behind the microphone."""

import time
from collections import deque

from hey_reachy.features.ears.audio import RATE, STEP_SECONDS, Samples

MEMORY_SECONDS = 10.0  # a sound card's clock drifts, and a full buffer loses sound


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
