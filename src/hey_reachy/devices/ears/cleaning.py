"""Takes the room out of a request's sound, as far as that helps the recogniser."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hey_reachy.devices.ears.audio import BLOCK_SAMPLES, RATE, Samples

FRAME, HOP = 512, 128
LATE_FRAMES = 7  # earlier echoes help a listener
RT60_SECONDS = 0.5  # a living room's
SMOOTHING = 0.7
LEAST_GAIN = 0.15  # in power

LEVEL_HOP = 600
OVER_BACKGROUND = 2.5
BACKGROUND_GAIN = 0.1  # in amplitude


def without_echo(samples: Samples) -> Samples:
    """Subtracts what each frequency still rings with."""
    window = np.hanning(FRAME + 1)[:-1]
    spectra = np.fft.rfft(sliding_window_view(np.pad(samples, FRAME), FRAME)[::HOP] * window)
    powers = np.abs(spectra) ** 2
    for at in range(1, len(powers)):
        powers[at] = SMOOTHING * powers[at - 1] + (1 - SMOOTHING) * powers[at]
    decay = 10 ** (-6 * LATE_FRAMES * HOP / RATE / RT60_SECONDS)
    late = decay * np.pad(powers, ((LATE_FRAMES, 0), (0, 0)))[:-LATE_FRAMES]
    gains = np.sqrt(np.clip(1 - late / (powers + 1e-14), LEAST_GAIN, 1))
    cleaned = np.zeros(len(samples) + 2 * FRAME, np.float32)
    for at, frame in enumerate(np.fft.irfft(spectra * gains) * window * HOP / (window @ window)):
        cleaned[at * HOP : at * HOP + FRAME] += frame
    return cleaned[FRAME:-FRAME]


def without_background(samples: Samples, power: float) -> Samples:
    """Turns down the speaker's pauses, in which the words of a radio would be heard."""
    if not power or len(samples) < BLOCK_SAMPLES:
        return samples
    middles = np.arange(0, len(samples), LEVEL_HOP)
    around = sliding_window_view(np.pad(samples, BLOCK_SAMPLES // 2) ** 2, BLOCK_SAMPLES)
    levels = around[middles].mean(axis=1)
    nearby = sliding_window_view(np.pad(levels, 2), 5).max(axis=1)
    enough = OVER_BACKGROUND * min(power, levels.max() / 10) + 1e-14
    gains = np.clip(nearby / enough, BACKGROUND_GAIN, 1)
    return np.asarray(samples * np.interp(np.arange(len(samples)), middles, gains), np.float32)
