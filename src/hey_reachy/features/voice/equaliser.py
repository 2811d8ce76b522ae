"""The SDK's correction for the robot's speaker, whose shell makes it boom."""

import numpy as np
from reachy_mini.media.audio_utils import resolve_speaker_eq_gains

from hey_reachy.features.voice.sound import Sound

BAND_HERTZ = 29.6 * 2.0 ** np.arange(10)  # those of GStreamer's equalizer-10bands


def equalised(sound: Sound) -> Sound:
    """With the owner's gains, if they have set any for the daemon. It keeps its peak."""
    if not sound.samples.any():
        return sound
    size = 2 ** int(np.ceil(np.log2(len(sound.samples) + sound.rate // 10)))  # room to ring out
    octaves = np.log2(np.maximum(np.fft.rfftfreq(size, 1 / sound.rate), 1))
    decibels = np.interp(octaves, np.log2(BAND_HERTZ), resolve_speaker_eq_gains())
    shaped = np.fft.irfft(np.fft.rfft(sound.samples, size) * 10 ** (decibels / 20))
    shaped = shaped[: len(sound.samples)] * np.abs(sound.samples).max() / np.abs(shaped).max()
    return Sound(shaped.astype(np.float32), sound.rate)
