"""Rings between wakes, with sound and movement, until someone dismisses it or its time is up."""

import logging
import threading
import time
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
POLL_SECONDS = 0.04
IDLE_SECONDS = 60.0


class Bell:
    def __init__(self, ringing: Ringing, queue: Queue, voice: Voice, body: Mover) -> None:
        self._ringing = ringing
        self._queue = queue
        self._voice = voice
        self._body = body

    def ring_once(self) -> float:
        """Returns how long to wait before the next round."""
        if not self._ringing.now:
            return IDLE_SECONDS
        began, cut_off = time.monotonic(), threading.Event()
        if not self._queue.is_wanted:
            risen = min(1.0, (began - self._ringing.began_at) / RISING_SECONDS)
            self._voice.ring(FIRST_SHARE + (1 - FIRST_SHARE) * risen, cut_off)
            unattended(self._move, cut_off)
        while time.monotonic() < began + ROUND_SECONDS and self._ringing.now:
            if self._body.is_touched():
                self._ringing.dismiss()
            if self._queue.is_wanted:
                break
            time.sleep(POLL_SECONDS)
        cut_off.set()
        return POLL_SECONDS

    def _move(self, cut_off: threading.Event) -> None:
        """The antennas stay still, so that they are easy to touch."""
        try:
            self._body.play(partial(gestures.nod, times=2), cut_off)
        except AssistantError as error:  # the sound must go on without the robot
            log.debug("The ring has no movement. %s", error)
