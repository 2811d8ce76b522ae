"""Lets speech and bells sound over music, as a speaker takes only one sound at a time."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from hey_reachy.core.errors import Unavailable
from hey_reachy.devices.voice.sound import Sound
from hey_reachy.devices.voice.speakers import AHEAD_SECONDS, STALL_SECONDS, Frames, Speaker

RATE = 44_100
BLOCK_SECONDS = 0.1
SILENCE = Sound(np.zeros(round(RATE * BLOCK_SECONDS), np.float32), RATE)
MOST_SOUNDS = 8


@dataclass(eq=False)
class _Over:
    rest: Frames
    stop: threading.Event
    is_done: threading.Event = field(default_factory=threading.Event)


class Mixer:
    """Any thread may play. The wait for a turn is bounded, as each sound has a deadline."""

    def __init__(self, speaker: Speaker) -> None:
        self.audible, self.is_flowing = speaker.audible, False
        self._speaker = speaker
        self._over: deque[_Over] = deque(maxlen=MOST_SOUNDS)
        self._turn, self._one_flow = threading.Lock(), threading.Lock()

    def play(self, sounds: Iterable[Sound], stop: threading.Event) -> None:
        if not self.audible:  # a folder keeps each reply as one file
            self._speaker.play(sounds, stop)
            return
        over = None
        for sound in sounds:
            with self._turn:
                if not self.is_flowing:
                    self._speaker.play([sound], stop)
                    continue
                over = _Over(self._speaker.shaped(sound).frames(RATE, 1)[:, 0], stop)
                self._over.append(over)
            if not over.is_done.wait(sound.seconds + STALL_SECONDS):
                raise Unavailable(f"The speaker {self._speaker.name} stopped taking sound.")
        if over:
            stop.wait(AHEAD_SECONDS)

    def flow(self, blocks: Iterator[Sound], cut: threading.Event) -> None:
        """It begins after the sound that is playing, and ends after those that were mixed in."""
        with self._one_flow:
            with self._turn:
                self.is_flowing = True
                self._over.clear()  # of a flow that failed
            try:
                self._speaker.flow(map(self._mixed, self._until_all_is_said(blocks)), cut)
            finally:
                self.is_flowing = False

    def _until_all_is_said(self, blocks: Iterator[Sound]) -> Iterator[Sound]:
        yield from blocks
        while self.is_flowing:
            with self._turn:
                self.is_flowing = bool(self._over)
            if self.is_flowing:
                yield SILENCE

    def _mixed(self, block: Sound) -> Sound:
        samples = block.samples.copy()
        for over in tuple(self._over):
            if not over.stop.is_set():
                samples[: len(over.rest)] += over.rest[: len(samples)]
                over.rest = over.rest[len(samples) :]
            if over.stop.is_set() or not len(over.rest):
                self._over.remove(over)
                over.is_done.set()
        return Sound(samples, RATE)
