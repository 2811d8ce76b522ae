"""What rings now, and what rang last. Any thread may use it."""

import threading
import time

from hey_reachy.features.timers.store import Timer

RING_SECONDS = {"alarm": 300, "timer": 60, "reminder": 0}
SNOOZABLE_SECONDS = 300  # after its ring would have ended


class Ringing:
    def __init__(self) -> None:
        self.is_over = threading.Event()
        """The queue sets it too, when anyone says stop."""
        self.is_over.set()
        self.began_at = self._ends_at = 0.0
        self._timers: list[Timer] = []

    @property
    def now(self) -> list[Timer]:
        if time.monotonic() > self._ends_at:
            self.is_over.set()
        return [] if self.is_over.is_set() else self._timers

    @property
    def lately(self) -> list[Timer]:
        """Those that can still be snoozed."""
        return self._timers if time.monotonic() < self._ends_at + SNOOZABLE_SECONDS else []

    def begin(self, timer: Timer) -> None:
        """It joins those that ring already."""
        others, now = [each for each in self.now if each.id != timer.id], time.monotonic()
        if not others:
            self.began_at = self._ends_at = now
        self._timers = [*others, timer]
        self._ends_at = max(self._ends_at, now + RING_SECONDS[timer.kind])
        self.is_over.clear()

    def dismiss(self, *, for_good: bool = False) -> None:
        """`for_good` is for one that has been set again, and so cannot be snoozed."""
        self.is_over.set()
        if for_good:
            self._timers = []
