"""The way to take back the last change. It is never stored, so a forgotten fact leaves no trace."""

import time
import uuid
from collections.abc import Callable

KEPT_SECONDS = 600.0


class LastChange:
    """Every change by a wake or the page takes the place of the one before."""

    def __init__(self) -> None:
        self._offer: tuple[Callable[[], str], float] | None = None
        self.ticket = ""
        """It names the change, so that a button takes back no later one."""

    def offer(self, take_back: Callable[[], str]) -> str:
        """Gives the ticket. `take_back` is that one change's inverse, and returns what to say."""
        self._offer = (take_back, time.monotonic() + KEPT_SECONDS)
        self.ticket = uuid.uuid4().hex
        return self.ticket

    def take_back(self) -> str:
        """Empty if there is nothing to take back."""
        if not self._offer or time.monotonic() > self._offer[1]:
            return ""
        words = self._offer[0]()
        self._offer = None
        return words
