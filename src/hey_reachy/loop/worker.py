"""The one queue and the one worker. Any thread may submit or stop; only the worker runs wakes."""

import logging
import threading
import time
from collections import deque

from hey_reachy.core.heap import return_free_memory
from hey_reachy.loop.request import Request, Stop
from hey_reachy.loop.wake import Wakes
from hey_reachy.voice.speech import LONGEST_SPEECH_SECONDS

log = logging.getLogger(__name__)

MAX_WAITING = 32
URGENT_ROOM = 4
CLOSE_SECONDS = 5.0


class Worker:
    def __init__(self, wakes: Wakes) -> None:
        self._wakes = wakes
        self._changed = threading.Condition()
        self._waiting: deque[Request] = deque()
        self._running: Request | None = None
        self._held = self._closed = self._is_flooded = False
        self._running_since = 0.0
        self._thread = threading.Thread(target=self._run, name="worker", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        with self._changed:
            requests = [self._running, *self._waiting]
        return any(request and not request.finished.is_set() for request in requests)

    @property
    def is_wanted(self) -> bool:
        """Whether it is busy, or someone is speaking to it."""
        return self._held or self.busy

    @property
    def is_healthy(self) -> bool:
        """False once a wake has outlasted every deadline that it has."""
        allowed = self._wakes.timeout_seconds + LONGEST_SPEECH_SECONDS + CLOSE_SECONDS
        is_stuck = self._running and time.monotonic() > self._running_since + allowed
        return self._thread.is_alive() and not is_stuck

    def submit(self, request: Request) -> None:
        """Queue the request, or drop it if there is no room. It never waits."""
        if isinstance(request.action, Stop):
            self.stop_everything()
        with self._changed:
            if request.source != "presence":
                self._make_way()
            # Whoever spoke is standing there. They interrupted the last wake, so few can wait.
            is_urgent = request.source in ("voice", "timer")
            room = MAX_WAITING + URGENT_ROOM * is_urgent
            if len(self._waiting) < room and not self._closed:
                self._waiting.insert(0 if is_urgent else len(self._waiting), request)
                self._changed.notify_all()
                return
            is_news, self._is_flooded = not (self._is_flooded or self._closed), True
        if is_news:
            log.warning("The queue is full (%d wait), so requests are dropped.", MAX_WAITING)
        self._wakes.drop(request)

    def hold(self) -> None:
        """Start no wake until `release`, so that the robot does not talk over someone."""
        with self._changed:
            self._held = True

    def release(self) -> None:
        with self._changed:
            self._held = False
            self._changed.notify_all()

    def interrupt(self) -> None:
        with self._changed:
            if self._running:
                self._running.stop.set()

    def stop_everything(self) -> None:
        """Interrupt the running wake, and drop the waiting ones."""
        with self._changed:
            dropped = list(self._waiting)
            self._waiting.clear()
            self.interrupt()
        for request in dropped:
            self._wakes.drop(request)

    def wait_until_idle(self) -> None:
        """Each wake has a deadline, so this ends when requests stop coming."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._running or self._waiting))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self.stop_everything()
        self._thread.join(CLOSE_SECONDS)

    def _make_way(self) -> None:
        """A greeting never keeps a request waiting."""
        for request in (self._running, *self._waiting):
            if request and request.source == "presence":
                request.stop.set()

    def _run(self) -> None:
        while request := self._next():
            try:
                if time.monotonic() > request.expires_at:
                    log.warning("Dropped a stale request. Check the clocks and its sender.")
                    self._wakes.drop(request)
                elif request.is_wanted():
                    self._wakes.run(request)
                else:
                    self._wakes.drop(request)
            except Exception:
                log.exception("A wake raised after its closing event.")
            return_free_memory()

    def _next(self) -> Request | None:
        with self._changed:
            self._running = None
            self._is_flooded &= bool(self._waiting)
            self._changed.notify_all()
            self._changed.wait_for(lambda: (self._waiting and not self._held) or self._closed)
            self._running_since = time.monotonic()
            self._running = None if self._closed else self._waiting.popleft()
            return self._running
