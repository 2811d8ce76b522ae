"""Which back end a wake asks: the first, unless it is down or has cost too much today."""

import time
from collections.abc import Callable, Sequence

from hey_reachy.features.models.backends import Backend
from hey_reachy.features.models.spending import Spending

REST_SECONDS = 60.0


class Failover:
    """The worker owns it."""

    def __init__(
        self, backends: Sequence[Backend], spending: Spending, on_down: Callable[[], None]
    ) -> None:
        self.first = backends[0]
        self.spending = spending
        self._on_down = on_down
        self.all = backends
        self._rests_until = 0.0

    def in_order(self) -> list[Backend]:
        """One that is over the limit is left out, unless it is all there is."""
        backends = list(self.all)
        if time.monotonic() < self._rests_until:
            backends.reverse()
        return [backend for backend in backends if not self.spending.limit_reached(backend)] or [
            self.first
        ]

    def note_down(self, backend: Backend) -> None:
        if backend not in self.all:
            return
        self._on_down()
        self._rests_until = time.monotonic() + REST_SECONDS if backend is self.first else 0.0
