"""Tells sound from a room's steady noise by its level alone, so that a quiet room costs nothing."""

from collections import deque

import numpy as np

from hey_reachy.features.ears.audio import BLOCK_SECONDS, Samples

FLOOR_SECONDS = 3.0
HOLD_SECONDS = 0.8
OVER_FLOOR = 2.0  # 3 dB
FAINTEST_POWER = 1e-9  # one step of a 16-bit sample


class SoundGate:
    def __init__(self) -> None:
        self._powers: deque[float] = deque(maxlen=round(FLOOR_SECONDS / BLOCK_SECONDS))
        self._open_seconds = 0.0

    def feed(self, block: Samples) -> bool:
        """Return whether anything has lately risen above the floor."""
        # A band of 400 to 1,600 Hz, roughly: it holds the vowels, and neither hum nor hiss.
        band = np.diff(block.reshape(-1, 5).mean(axis=1))
        power = float(band @ band) / len(band)
        floor = max(FAINTEST_POWER, min(self._powers, default=0.0))
        self._powers.append(power)
        if power > OVER_FLOOR * floor:
            self._open_seconds = HOLD_SECONDS
        else:
            self._open_seconds -= BLOCK_SECONDS
        return self._open_seconds > 0

    @property
    def paused(self) -> bool:
        """Whether the last two blocks were 20 dB below the second before them."""
        recent = list(self._powers)[-10:]
        return max(recent[-2:]) < max(recent) / 100
