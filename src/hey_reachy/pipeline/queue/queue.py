"""The one queue. Any thread may submit or stop, and only the worker takes."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hey_reachy.pipeline.queue.reports import Reports
from hey_reachy.pipeline.queue.request import Request, Stop

log = logging.getLogger(__name__)

MAX_WAITING = 32
URGENT_ROOM = 4


class Queue:
    def __init__(self, reports: Reports) -> None:
        self.reports = reports
        self._changed = threading.Condition()
        self._waiting: deque[Request] = deque()
        self._running: Request | None = None
        self._held = self._closed = self._is_flooded = False
        self._running_since = 0.0
        self._between_wakes: list[tuple[Callable[[], bool], Callable[[], object]]] = []

    @property
    def busy(self) -> bool:
        with self._changed:
            requests = [self._running, *self._waiting]
        return any(request and not request.finished.is_set() for request in requests)

    @property
    def waiting(self) -> list[str]:
        """Their words, in the order of their turns."""
        with self._changed:
            return [request.text for request in self._waiting if request.turn.is_over]

    @property
    def is_held(self) -> bool:
        """Whether someone is speaking to it."""
        return self._held

    @property
    def is_wanted(self) -> bool:
        return self._held or self.busy

    @property
    def is_ringing(self) -> bool:
        return any(rings() for rings, _ in self._between_wakes)

    @contextmanager
    def also_stopping(
        self, end: Callable[[], object], rings: Callable[[], bool] = bool
    ) -> Iterator[None]:
        """For what goes on between wakes, such as an alarm's ring, or music."""
        self._between_wakes = [*self._between_wakes, (rings, end)]
        yield
        self._between_wakes = [each for each in self._between_wakes if each != (rings, end)]

    @property
    def running_seconds(self) -> float:
        return time.monotonic() - self._running_since if self._running else 0.0

    def take(self) -> Request | None:
        """The next that is still wanted, which ends the one before. None once it is closed."""
        while request := self._next():
            if time.monotonic() > request.expires_at:
                log.warning("Dropped a stale request. Check the clocks and its sender.")
            elif request.is_wanted():
                break
            self.reports.drop(request)
        return request

    def submit(self, request: Request) -> None:
        """Queue the request, or drop it if there is no room. It never waits."""
        if isinstance(request.action, Stop):
            self.stop_everything(by_guest=request.is_guest)
        with self._changed:
            if request.source != "presence":
                self._make_way()
            # Whoever spoke is standing there. They interrupted the last wake, so few can wait.
            is_urgent = request.source in ("voice", "timer", "touch")
            room = MAX_WAITING + URGENT_ROOM * is_urgent
            if len(self._waiting) < room and not self._closed:
                self._waiting.insert(0 if is_urgent else len(self._waiting), request)
                self._changed.notify_all()
                return
            is_news, self._is_flooded = not (self._is_flooded or self._closed), True
        if is_news:
            log.warning("The queue is full (%d wait), so requests are dropped.", MAX_WAITING)
        self.reports.drop(request)

    def hold(self) -> None:
        """Start no wake until `release`, so that the robot does not talk over someone."""
        with self._changed:
            self._held = True

    def release(self) -> None:
        with self._changed:
            self._held = False
            self._changed.notify_all()

    def interrupt(self, sparing: Request | None = None) -> None:
        with self._changed:
            if self._running and self._running is not sparing:
                self._running.stop.set()

    def stop_everything(self, *, by_guest: bool = False) -> None:
        """Interrupt the running wake, and drop the waiting ones. A guest cannot end a ring."""
        with self._changed:
            dropped = list(self._waiting)
            self._waiting.clear()
            self.interrupt()
        ringing = [each for each in self._between_wakes if each[0]()]  # then the music goes on
        for _, end in () if by_guest or self._closed else ringing or self._between_wakes:
            end()
        for request in dropped:
            self.reports.drop(request)

    def wait_until_idle(self) -> None:
        """Each wake has a deadline, so this ends when requests stop coming."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._running or self._waiting))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self.stop_everything()

    def _make_way(self) -> None:
        """A greeting never keeps a request waiting."""
        for request in (self._running, *self._waiting):
            if request and request.source == "presence":
                request.stop.set()

    def _may_start(self) -> bool:
        """Work may go ahead on the words of the one for whom it is held."""
        return bool(self._waiting) and not (self._held and self._waiting[0].turn.is_over)

    def _next(self) -> Request | None:
        with self._changed:
            self._running = None
            self._is_flooded &= bool(self._waiting)
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._may_start() or self._closed)
            self._running_since = time.monotonic()
            self._running = None if self._closed else self._waiting.popleft()
            return self._running
