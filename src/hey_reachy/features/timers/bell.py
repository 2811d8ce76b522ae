"""Rings beside the queue, with sound and movement, until someone ends it."""

import logging
import threading
import time
from concurrent.futures import Future
from functools import partial

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.threads import unattended
from hey_reachy.features.body import gestures
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.timers.ringing import Ringing
from hey_reachy.features.voice.speech import Voice

log = logging.getLogger(__name__)

RISING_SECONDS = 30.0
FIRST_SHARE = 0.4  # of the volume
ROUND_SECONDS = 3.0  # most of it is silent, so that "stop" can be heard
FIRST_SECONDS = 1.0  # for its sentence to begin
LONGEST_PAUSE_SECONDS = 10.0  # while someone speaks to the robot, or it answers
TIRED_SECONDS, TIRED_ROUND_SECONDS = 900.0, 30.0  # in an empty house it goes on slowly
POLL_SECONDS = 0.04
IDLE_SECONDS = 60.0


class Bell:
    def __init__(self, ringing: Ringing, queue: Queue, voice: Voice, body: Mover) -> None:
        self._ringing = ringing
        self._queue = queue
        self._voice = voice
        self._body = body
        self._began_at: float | None = None
        self._next_at = 0.0
        self._cut_off = threading.Event()
        self._peal: Future[None] | None = None

    def step(self) -> float:
        """Returns how long to wait before the next one."""
        now = time.monotonic()
        if self._ringing.now and self._body.is_touched():
            self._ringing.dismiss()
        if not self._ringing.now:
            self._began_at = None
            self._cut_off.set()
            return IDLE_SECONDS
        if self._began_at is None:
            self._began_at, self._next_at = now, now + FIRST_SECONDS
        is_talking = self._queue.is_held or self._voice.saying
        if now >= self._next_at + LONGEST_PAUSE_SECONDS * bool(is_talking):
            self._ring(now - self._began_at)
            is_tired = now > self._began_at + TIRED_SECONDS
            self._next_at = now + (TIRED_ROUND_SECONDS if is_tired else ROUND_SECONDS)
        return POLL_SECONDS

    def close(self) -> None:
        self._cut_off.set()

    def _ring(self, seconds: float) -> None:
        if self._peal and not self._peal.done():  # it waits for the speaker
            return
        self._cut_off = cut_off = threading.Event()
        risen = min(1.0, seconds / RISING_SECONDS)
        self._peal = self._voice.ring(FIRST_SHARE + (1 - FIRST_SHARE) * risen, cut_off)
        if self._body.is_thinking() or not self._queue.is_wanted:
            unattended(self._move, cut_off)

    def _move(self, cut_off: threading.Event) -> None:
        """The antennas stay still, so that they are easy to touch."""
        try:
            self._body.play(partial(gestures.nod, times=2), cut_off)
        except AssistantError as error:  # the sound must go on without the robot
            log.debug("The ring has no movement. %s", error)
