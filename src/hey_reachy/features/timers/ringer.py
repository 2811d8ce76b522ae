"""Keeps the time, and has each ring's sentence said through the queue. It never waits for that."""

import time
from collections.abc import Callable
from functools import partial

from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Say
from hey_reachy.features.timers import talk
from hey_reachy.features.timers.clockwork import Clockwork
from hey_reachy.features.timers.ringing import Ringing
from hey_reachy.features.timers.store import Ring
from hey_reachy.features.voice.sound import chime
from hey_reachy.features.voice.speech import LEAST_RING_PERCENT, Voice

CHECK_SECONDS = 1.0  # the clock may be set, or the file changed by another process
POLL_SECONDS = 0.1
PATIENCE_SECONDS = 3.0  # for a reply to end. A longer one is cut off


class Ringer:
    def __init__(
        self,
        clockwork: Clockwork,
        ringing: Ringing,
        queue: Queue,
        voice: Voice,
        start_the_bell: Callable[[], None],
    ) -> None:
        self._clockwork = clockwork
        self._ringing = ringing
        self._queue = queue
        self._voice = voice
        self._start_the_bell = start_the_bell
        self._telling: tuple[Ring, Request] | None = None

    def step(self) -> float:
        """Returns how long to wait before the next look."""
        left = self._clockwork.tick()
        self.end_telling()
        if self._telling:
            ring, request = self._telling
            is_kept_waiting = time.monotonic() > request.arrived_at + PATIENCE_SECONDS
            if is_kept_waiting and self._voice.saying and not ring.is_missed:
                self._queue.interrupt(sparing=request)
        elif untold := self._ringing.untold:
            self._tell(untold[0])
        if self._ringing.now:
            self._start_the_bell()
        return POLL_SECONDS if self._telling or left <= 0 else min(left, CHECK_SECONDS)

    def end_telling(self) -> None:
        if self._telling and self._telling[1].finished.is_set():
            (ring, request), self._telling = self._telling, None
            if request.started.is_set():
                self._ringing.end_telling(ring, is_whole=not request.stop.is_set())

    def _tell(self, ring: Ring) -> None:
        timer, least = ring.timer, LEAST_RING_PERCENT * (not ring.is_missed)
        words = talk.ringing(timer, missed=ring.is_missed)
        say = Say(words, partial(self._voice.play, chime(), least_percent=least), least)
        is_wanted = partial(self._ringing.begin_telling, ring)
        request = Request("timer", timer.reminder or words, say, timer.id, is_wanted=is_wanted)
        self._telling = (ring, request)
        self._queue.submit(request)
