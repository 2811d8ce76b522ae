"""Rings timers through the queue. One is kept until it has rung, so a kill loses none."""

import threading
import time
from functools import partial

from hey_reachy.core.errors import carrying_on
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Say
from hey_reachy.features.timers.store import Timers
from hey_reachy.features.timers.talk import ringing

CHECK_SECONDS = 5.0  # the clock may be set, or the file changed by another process
RETRY_SECONDS = 0.5
MISSED_SECONDS = 60.0


class Ringer:
    def __init__(self, timers: Timers, queue: Queue, closing: threading.Event) -> None:
        self._timers = timers
        self._queue = queue
        self._closing = closing
        self._rung: set[str] = set()  # but still stored, as the disk is full
        self._began = 0.0

    def ring_next(self) -> float:
        """Returns how long to wait before the next look."""
        self._began = self._began or time.monotonic()
        timer = next((each for each in self._timers.all() if each.id not in self._rung), None)
        left = self._timers.seconds_left(timer) if timer else CHECK_SECONDS
        if timer and left <= 0:
            missed = -left > min(MISSED_SECONDS, time.monotonic() - self._began)
            words = ringing(timer, missed=missed)
            request = Request(
                "timer",
                timer.reminder or words,
                Say(words),
                timer.id,
                is_wanted=partial(self._is_set, timer.id),
            )
            self._queue.submit(request)
            request.finished.wait()  # bounded by the deadline of the wake before it
            if self._closing.is_set() or not request.started.is_set():
                return RETRY_SECONDS
            self._rung.add(timer.id)
        if self._rung:
            self._timers.remove(*self._rung)
            self._rung.clear()
        return min(max(left, 0), CHECK_SECONDS)

    def _is_set(self, timer_id: str) -> bool:
        """It may be cancelled while its ring waits in the queue."""
        with carrying_on("The timer rings anyway."):
            return any(timer.id == timer_id for timer in self._timers.all())
        return True
