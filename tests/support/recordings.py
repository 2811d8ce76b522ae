"""Synthetic speech. Spell the robot's name "Reechy" here, or it comes out as "Reeky"."""

import io
import subprocess

import numpy as np
import soundfile

from hey_reachy.devices.voice.sound import Sound

RATE = 16_000


def flite(text, voice="rms"):
    """Unlike Piper, flite gives the same samples every time."""
    command = ["flite", "-voice", voice, "-t", text, "-o", "/dev/stdout"]
    wav = subprocess.run(command, capture_output=True, check=True, timeout=60).stdout
    return Sound.read(io.BytesIO(wav)).frames(RATE, 1)[:, 0]


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def hiss(seconds, level):
    return np.random.default_rng(0).normal(0, level, round(seconds * RATE)).astype(np.float32)


def speech(*parts):
    """Text is spoken, a number is that many seconds of silence, and samples are themselves."""
    make = {str: flite, int: silence, float: silence}
    return np.concatenate([make.get(type(part), np.asarray)(part) for part in (0.5, *parts)])


def paused(*texts, seconds=0.45):
    """The parts of speech with just that silence between the texts, as flite adds its own."""
    parts = []
    for samples in map(flite, texts):
        loud = np.flatnonzero(np.abs(samples) > 0.01)
        parts += [samples[loud[0] : loud[-1]], seconds]
    return parts[:-1]


def record(path, *parts):
    soundfile.write(path, speech(*parts), RATE)
    return path
