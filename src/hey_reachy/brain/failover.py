"""Which back end a wake asks: the first, unless it is down or has cost too much today."""

import time
from collections.abc import Callable

from hey_reachy.brain.backends import Backend
from hey_reachy.brain.spending import Spending

REST_SECONDS = 60.0


class Failover:
    """The worker owns it."""

    def __init__(self, first: Backend, second: Backend | None, spending: Spending) -> None:
        self.first = first
        self.spending = spending
        self.on_down: Callable[[], None] = lambda: None
        self._second = second
        self._rests_until = 0.0

    def in_order(self) -> list[Backend]:
        """One that is over the limit is left out, unless it is all there is."""
        backends = [self.first, self._second] if self._second else [self.first]
        if time.monotonic() < self._rests_until:
            backends.reverse()
        return [backend for backend in backends if not self.spending.limit_reached(backend)] or [
            self.first
        ]

    def note_down(self, backend: Backend) -> None:
        self.on_down()
        self._rests_until = time.monotonic() + REST_SECONDS if backend is self.first else 0.0
