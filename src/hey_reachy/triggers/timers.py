"""Rings timers through the queue. One is kept until it has rung, so a kill loses none."""

import threading
import time
from collections.abc import Callable
from functools import partial

from hey_reachy.core.errors import Notice, Unavailable, carrying_on
from hey_reachy.core.events import Event, Ready, ToolFinished, WakeStarted
from hey_reachy.loop.request import Request, Say
from hey_reachy.loop.worker import Worker
from hey_reachy.memory.timer_talk import ringing
from hey_reachy.memory.timers import Timers

CHECK_SECONDS = 5.0  # the clock may be set, or the file changed by another process
RETRY_SECONDS = 0.5
MISSED_SECONDS = 60.0


class TimerTrigger:
    """An event subscriber, with a thread of its own."""

    def __init__(self, timers: Timers, worker: Worker, chime: Callable[[], None]) -> None:
        self._chime = chime
        self._timers = timers
        self._worker = worker
        self._changed = threading.Event()
        self._closing = False
        self._rung: set[str] = set()  # but still stored, as the disk is full
        self._began = time.monotonic()
        self._thread = threading.Thread(target=self._run, name="timers", daemon=True)

    def __call__(self, event: Event) -> None:
        if isinstance(event, Ready):
            self._began = time.monotonic()
            self._thread.start()
        elif isinstance(event, WakeStarted) and event.source == "timer":
            self._chime()
        elif isinstance(event, ToolFinished):
            self._changed.set()

    def close(self) -> None:
        self._closing = True
        self._changed.set()

    def _run(self) -> None:
        notice = Notice()
        while not self._closing:
            self._changed.clear()
            try:
                pause = self._ring_next()
                notice.clear()
            except Unavailable as error:
                notice.warn(f"Timers: {error}")
                pause = RETRY_SECONDS
            self._changed.wait(pause)

    def _ring_next(self) -> float:
        """Returns how long to wait before the next look."""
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
            self._worker.submit(request)
            request.finished.wait()  # bounded by the deadline of the wake before it
            if self._closing or not request.started.is_set():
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
