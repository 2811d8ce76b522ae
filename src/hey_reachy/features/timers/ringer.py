"""Rings timers through the queue. One is kept until it has rung, so a kill loses none."""

import threading
import time
from datetime import datetime
from functools import partial

from hey_reachy.core.errors import carrying_on
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Say
from hey_reachy.features.timers import talk
from hey_reachy.features.timers.ringing import Ringing
from hey_reachy.features.timers.store import Timer, Timers

CHECK_SECONDS = 5.0  # the clock may be set, or the file changed by another process
RETRY_SECONDS = 0.5
MISSED_SECONDS = 60.0


class Ringer:
    def __init__(
        self, timers: Timers, ringing: Ringing, queue: Queue, closing: threading.Event
    ) -> None:
        self._timers = timers
        self._ringing = ringing
        self._queue = queue
        self._closing = closing
        self._rung: list[Timer] = []  # but still stored, as the disk is full
        self._began = 0.0

    def ring_next(self) -> float:
        """Returns how long to wait before the next look."""
        self._began = self._began or time.monotonic()
        running = (each for each in self._timers.all() if each.paused_seconds is None)
        timer = next((each for each in running if each not in self._rung), None)
        left = self._timers.seconds_left(timer) if timer else CHECK_SECONDS
        if timer and left <= 0:
            missed = -left > min(MISSED_SECONDS, time.monotonic() - self._began)
            words = talk.ringing(timer, missed=missed)
            request = Request(
                "timer",
                timer.reminder or words,
                Say(words),
                timer.id,
                is_wanted=partial(self._begin, timer, missed=missed),
            )
            self._queue.submit(request)
            request.finished.wait()  # bounded by the deadline of the wake before it
            if self._closing.is_set() or not request.started.is_set():
                return RETRY_SECONDS
            self._rung.append(timer)
        if self._rung:
            done = [each for each in self._timers.all() if each in self._rung]
            later = [e for each in done for e in each.following(max(each.at, datetime.now()))]
            self._timers.replace(done, later)
            self._rung.clear()
        return min(max(left, 0), CHECK_SECONDS)

    def _begin(self, timer: Timer, *, missed: bool) -> bool:
        """False if it was cancelled or changed while its ring waited in the queue."""
        with carrying_on("The timer rings anyway."):
            if timer not in self._timers.all():
                return False
        if not missed:
            self._ringing.begin(timer)
        return True
