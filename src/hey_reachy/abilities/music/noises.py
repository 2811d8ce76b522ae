"""Sounds to sleep to, which are made here and have no end."""

from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np

from hey_reachy.abilities.music.names import Names, name_words
from hey_reachy.devices.player.player import Track
from hey_reachy.devices.voice.mixer import BLOCK_SECONDS, RATE
from hey_reachy.devices.voice.sound import Sound
from hey_reachy.words.locale import Phrases, skill_table

LOOP_SECONDS, LEVEL = 20, 0.1
# How steeply its highs fall away, its lowest pitch in hertz, how far it swells, and drops a second.
SHAPES = {
    "white noise": (0.0, 20, 0.0, 0),
    "pink noise": (0.5, 20, 0.0, 0),
    "brown noise": (1.0, 40, 0.0, 0),
    "the sound of a fan": (1.2, 120, 0.0, 0),
    "the sound of rain": (0.4, 400, 0.1, 40),
    "the sound of the sea": (0.8, 100, 0.7, 0),
}
WAVE_SECONDS = 9.0


def noises() -> Names[Track]:
    return Names(
        (name_words(said), Track(name, partial(_made, *SHAPES[name])))
        for name, all_said in skill_table("music")["noises"].items()
        for said in sorted(Phrases(all_said).all)
    )


def _made(slope: float, lowest: float, swell: float, drops: int) -> Iterator[Sound]:
    """Noise that is shaped as a whole joins its own start with no click."""
    chance, size = np.random.default_rng(), LOOP_SECONDS * RATE
    grains = chance.standard_normal(size)
    grains[chance.integers(size, size=drops * LOOP_SECONDS)] += 25
    pitches = np.maximum(np.fft.rfftfreq(size, 1 / RATE), lowest)
    loop = np.fft.irfft(np.fft.rfft(grains) / pitches**slope).astype(np.float32)
    blocks = np.split(loop * LEVEL / loop.std(), round(LOOP_SECONDS / BLOCK_SECONDS))
    for number in count():
        wave = (1 + np.cos(2 * np.pi * number * BLOCK_SECONDS / WAVE_SECONDS)) / 2
        yield Sound(blocks[number % len(blocks)] * np.float32(1 - swell * wave), RATE)
