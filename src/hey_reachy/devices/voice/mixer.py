"""Lets speech and bells sound over music, as a speaker takes only one sound at a time."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from hey_reachy.devices.voice.sound import Sound
from hey_reachy.devices.voice.speakers import AHEAD_SECONDS, Frames, Speaker

RATE = 44_100
BLOCK_SECONDS = 0.1
SILENCE = Sound(np.zeros(round(RATE * BLOCK_SECONDS), np.float32), RATE)


class Mixer:
    """Any thread may play. The wait for a turn is bounded, as each sound has a deadline."""

    def __init__(self, speaker: Speaker) -> None:
        self.audible, self.is_flowing = speaker.audible, False
        self._speaker = speaker
        self._over: deque[tuple[Frames, threading.Event]] = deque()  # one for each caller
        self._turn, self._one_flow = threading.Lock(), threading.Lock()

    def play(self, sounds: Iterable[Sound], stop: threading.Event) -> None:
        if not self.audible:  # a folder keeps each reply as one file
            self._speaker.play(sounds, stop)
            return
        for sound in sounds:
            with self._turn:
                if not self.is_flowing:
                    self._speaker.play([sound], stop)
                    continue
                self._over.append((sound.frames(RATE, 1)[:, 0], stop))
            stop.wait(sound.seconds + AHEAD_SECONDS)

    def flow(self, blocks: Iterator[Sound]) -> None:
        """It begins after the sound that is playing, and ends after those that were mixed in."""
        with self._one_flow:
            with self._turn:
                self.is_flowing = True
            try:
                self._speaker.flow(map(self._mixed, self._until_all_is_said(blocks)))
            finally:
                self.is_flowing = False
                self._over.clear()

    def _until_all_is_said(self, blocks: Iterator[Sound]) -> Iterator[Sound]:
        yield from blocks
        while self.is_flowing:
            with self._turn:
                self.is_flowing = bool(self._over)
            if self.is_flowing:
                yield SILENCE

    def _mixed(self, block: Sound) -> Sound:
        samples = block.samples.copy()
        for _ in range(len(self._over)):
            rest, stop = self._over.popleft()
            if not stop.is_set():
                samples[: len(rest)] += rest[: len(samples)]
                if len(rest) > len(samples):
                    self._over.append((rest[len(samples) :], stop))
        return Sound(samples, RATE)
