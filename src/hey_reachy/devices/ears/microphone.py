"""The microphone. PortAudio's thread fills a bounded buffer, and the listener's empties it."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.threads import unattended
from hey_reachy.devices.ears.audio import (
    BLOCK_SAMPLES,
    BLOCK_SECONDS,
    RATE,
    STEP_SAMPLES,
    STEP_SECONDS,
    Samples,
    to_blocks,
)
from hey_reachy.devices.ears.mute import MuteSwitch
from hey_reachy.devices.robot.sound_cards import Direction, SoundCards, SoundDevice

log = logging.getLogger(__name__)

NAME = "the robot's, through the SDK"
MOST_STALE_CHUNKS = 1000
POLL_SECONDS = 0.01
LIVE_SECONDS = 0.005
BUFFER_SECONDS = 10.0
STALL_SECONDS = 3.0
RETRY_SECONDS = 2.0
DEAD_SECONDS = 10.0
STUCK_SECONDS = 120.0
ONLY_ZEROS = (
    "gives only exact zeros, which no room does. Check the ribbon cable to the robot's "
    "microphones, the USB cable, and that the system has not muted it."
)


@dataclass(frozen=True)
class RobotMicrophone:
    media: Callable[[], Any]
    """It changes when the robot reconnects, and is None meanwhile."""
    wants_fresh_list: bool = False

    def find(self, direction: Direction, wanted: str | None) -> SoundDevice:
        if (media := self.media()) is None:
            raise Unavailable("The robot's microphone is out of reach. Check the robot's network.")
        return SoundDevice(0, NAME, media.get_input_audio_samplerate(), media.get_input_channels())

    @contextmanager
    def stream(
        self,
        direction: Direction,
        wanted: str | None,
        callback: Callable[..., None],
        block_seconds: float,
    ) -> Iterator[tuple[SoundDevice, Any]]:
        device = self.find(direction, wanted)
        reader = _Reader(self.media(), callback, round(device.rate * block_seconds))
        try:
            yield device, reader
        except TimeoutError as error:
            raise Unavailable(f"The robot's microphone failed ({error}).") from error
        finally:
            # The SDK's recording stays on, as stopping it would stop the speaker too.
            reader.over.set()


@dataclass
class _Reader:
    media: Any
    callback: Callable[..., None]
    block_frames: int
    over: threading.Event = field(default_factory=threading.Event)

    def start(self) -> None:
        self.media.start_recording()
        # What was said while it was muted waits in the SDK, and comes far faster than it was said.
        for _ in range(MOST_STALE_CHUNKS):
            asked_at = time.monotonic()
            if self.media.get_audio_sample() is None or time.monotonic() - asked_at > LIVE_SECONDS:
                break
        unattended(self._read)

    def _read(self) -> None:
        chunks: list[Any] = []
        while not self.over.is_set():
            if (chunk := self.media.get_audio_sample()) is None:
                self.over.wait(POLL_SECONDS)
                continue
            chunks.append(chunk)
            if sum(map(len, chunks)) >= self.block_frames:
                self.callback(np.concatenate(chunks))
                chunks = []


class Microphone:
    """It is open only while its sound is being read, and never while muted."""

    def __init__(
        self, cards: SoundCards | RobotMicrophone, wanted: str | None, mute: MuteSwitch
    ) -> None:
        self._cards = cards
        self._setting = self._wanted = wanted
        self._mute = mute
        self._closed = threading.Event()
        self._lost = False
        self._peak, self._heard_at, self._read_at = 0.0, 0.0, 0.0
        self.opened = threading.Event()
        self.was_found = False
        """At the start."""

    @property
    def level(self) -> float | None:
        """The peak of the last block, from 0 to 1. None while no sound comes."""
        return self._peak if time.monotonic() - self._heard_at < 1 else None

    @property
    def is_healthy(self) -> bool:
        """False once the listener has stopped reading. A lost device does not count."""
        return not self._read_at or time.monotonic() - self._read_at < STUCK_SECONDS

    def find(self) -> str:
        """Its name. From now on only that device will do, whatever else is plugged in."""
        try:
            device = self._cards.find("input", self._wanted)
        except Unavailable:
            self._lost = True
            raise
        if self._wanted is None or self._wanted.isdecimal():
            self._wanted = device.lasting_name
        return device.name

    def choose_anew(self) -> None:
        """The robot has been plugged in, and its microphone wins over the one that stood in."""
        if isinstance(self._cards, SoundCards):
            self._wanted = self._setting
            self._cards.list_anew()

    def spells(self, is_urgent: Callable[[], bool]) -> Iterator[Iterator[Samples]]:
        """The steps of each unbroken spell of listening, until `close`."""
        while not self._closed.is_set():
            self._read_at = time.monotonic()
            if not self._mute.muted:
                yield self._spell(is_urgent)
            self._closed.wait(BLOCK_SECONDS if self._mute.muted else self._lost * RETRY_SECONDS)

    def blocks(
        self, size: int = BLOCK_SAMPLES, is_urgent: Callable[[], bool] = bool
    ) -> Generator[Samples]:
        """Sound from now on, until it is muted or closed.

        The reader's thread is woken once a block, or at each step while that is urgent.
        """
        self.find()
        chunks = queue.Queue[Samples](round(BUFFER_SECONDS / BLOCK_SECONDS))
        gathered: list[Samples] = []

        def capture(step: Samples, *_: object) -> None:
            gathered.append(step.copy())
            is_a_block = sum(map(len, gathered)) > device.rate * (BLOCK_SECONDS - STEP_SECONDS / 2)
            if not (is_a_block or (is_urgent() and chunks.empty())):
                return
            chunk = np.concatenate(gathered)
            gathered.clear()
            self._peak, self._heard_at = float(np.abs(chunk).max(initial=0)), time.monotonic()
            # With a full buffer the listener is 10 s behind, and newer sound is of no use to it.
            if not chunks.full():
                chunks.put_nowait(chunk)

        with self._cards.stream("input", self._wanted, capture, STEP_SECONDS) as (device, stream):
            stream.start()
            self.opened.set()
            # The array's left channel is its beam, free of echo. The right one varies.
            is_array = device.is_robots or isinstance(self._cards, RobotMicrophone)
            sound = self._captured(chunks, device.name)
            beam = (each[:, :1] if is_array else each for each in sound)
            yield from to_blocks(beam, device.rate, size)

    def close(self) -> None:
        self._closed.set()

    def _spell(self, is_urgent: Callable[[], bool]) -> Iterator[Samples]:
        try:
            yield from warn_of_zeros(self.blocks(STEP_SAMPLES, is_urgent))
        except Unavailable as error:
            if not self._lost:
                log.warning("%s Listening goes on when it is back.", error)
            self._lost = True

    def _captured(self, chunks: queue.Queue[Samples], name: str) -> Iterator[Samples]:
        while not (self._closed.is_set() or self._mute.muted or self._cards.wants_fresh_list):
            try:
                chunk = chunks.get(timeout=STALL_SECONDS)
            except queue.Empty:
                raise TimeoutError("it stopped giving sound") from None
            self._read_at = time.monotonic()
            if self._lost:
                self._lost = False
                log.info("The microphone %s is back.", name)
            yield chunk


def warn_of_zeros(blocks: Iterator[Samples]) -> Iterator[Samples]:
    """Pass the sound on. Say once when it dies, and once when it returns."""
    zeros, too_many = 0, DEAD_SECONDS * RATE
    for block in blocks:
        if not block.any():
            if zeros < too_many <= zeros + len(block):
                log.warning("The microphone %s", ONLY_ZEROS)
            zeros += len(block)
        else:
            if zeros >= too_many:
                log.info("The microphone gives sound again.")
            zeros = 0
        yield block
