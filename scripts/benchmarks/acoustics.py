"""Puts a clip into a simulated room, with other sound in it. The rooms are held out by halves."""

from dataclasses import replace
from functools import cache

import numpy as np
import pyroomacoustics
from scipy.signal import fftconvolve

from scripts.benchmarks import clips
from scripts.benchmarks.clips import RATE

RT60_SECONDS = 0.5
ROOMS = 8
DIRECT_SECONDS = 0.0025
SOFA_METRES = 2.5
OTHERS_BELOW_DB = 10
LEAD_SECONDS = 2  # of the other sound, before and after the speaker
FLOOR = 1e-4  # a microphone's own hiss

# "across" has an echo as loud as the direct sound. "sofa" keeps the louder echo of its distance.
CONDITIONS = ("close", "across", "talk", "sofa", "music", "sounds", "own voice", "kitchen")


@cache
def response(room, place, is_evened):
    random = np.random.default_rng([room, place])
    size = np.random.default_rng(room).uniform((4, 3.5, 2.4), (7, 5, 3))
    absorption, order = pyroomacoustics.inverse_sabine(RT60_SECONDS, size)
    box = pyroomacoustics.ShoeBox(
        size,
        fs=RATE,
        materials=pyroomacoustics.Material(absorption),
        max_order=min(order, 45),
        use_rand_ism=True,  # a perfect box rings
    )
    robot, angle = np.array([0.5, 0.6, 0.9]), random.uniform(0.2, 1.3)
    box.add_microphone(robot)
    box.add_source(robot + np.array([np.cos(angle), np.sin(angle), 0.15]) * SOFA_METRES)
    np.random.seed(room)
    box.compute_rir()
    whole = box.rir[0][0]
    arrival = int(np.argmax(np.abs(whole) > 0.5 * np.abs(whole).max()))
    end = arrival + round(DIRECT_SECONDS * RATE)
    direct, echo = whole[max(0, arrival - 40) : end], whole[end:]
    if is_evened:
        echo = echo * np.sqrt((direct @ direct) / (echo @ echo))
    whole = np.concatenate([direct, echo])
    return whole / np.sqrt(whole @ whole)


class Rooms:
    def __init__(self, data, held_out, own_voice):
        self._first = ROOMS * held_out
        self._others = {
            "talk": clips.recordings(data / "background/read", held_out),
            "sounds": clips.recordings(data / "background/sounds", held_out),
            "own voice": own_voice,
        }

    def heard(self, spoken, condition):
        random = np.random.default_rng(0)
        return [self._heard(clip, condition, n, random) for n, clip in enumerate(spoken)]

    def _heard(self, clip, condition, number, random):
        if condition == "close":
            return clip
        room = self._first + number % ROOMS
        samples = fftconvolve(clip.samples, response(room, 0, condition != "sofa"))
        if condition in ("across", "sofa"):
            samples = np.pad(samples, (RATE // 2, 0))
        else:
            level = clips.speech_level(samples) / 10 ** (OTHERS_BELOW_DB / 20)
            samples = np.pad(samples, (LEAD_SECONDS * RATE, (LEAD_SECONDS - 1) * RATE))
            other = self._other(condition, len(samples), random)
            if condition != "own voice":  # its speaker is beside its microphone
                other = fftconvolve(other, response(room, 1, True))[: len(samples)]
            samples = samples + other * level / clips.speech_level(other)
        samples = 0.3 * samples / np.abs(samples).max() + random.normal(0, FLOOR, len(samples))
        return replace(clip, samples=samples.astype(np.float32))

    def _other(self, kind, length, random):
        if kind == "music":
            return music(length, random)
        if kind == "kitchen":
            return clips.noise("clatter", length, random, ())
        chosen = random.choice(len(self._others[kind]), 3)
        parts = [self._others[kind][n].samples for n in chosen]
        return np.resize(np.concatenate([each / each.std() for each in parts])[RATE // 2 :], length)


def music(length, random):
    """Synthetic: plucked chords and a drum, with no singer."""
    seconds, sound = np.arange(RATE) / RATE, np.zeros(length + RATE)
    for beat, start in enumerate(range(0, length, RATE // 4)):
        for step in random.choice([0, 3, 5, 7, 10, 12, 15, 19, 24], 3):
            for overtone in range(1, 7):
                pitch = 130 * 2 ** (step / 12) * overtone
                wave = np.sin(2 * np.pi * pitch * seconds) * np.exp(-3 * seconds) / overtone
                sound[start : start + RATE] += wave
        sound[start : start + RATE] += beat % 2 * random.normal(size=RATE) * np.exp(-25 * seconds)
    return sound[:length]
