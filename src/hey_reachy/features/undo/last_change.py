"""The way to take back the last change. It is never stored, so a forgotten fact leaves no trace."""

import time
import uuid
from collections.abc import Callable

KEPT_SECONDS = 600.0


class LastChange:
    """A wake or the page uses it."""

    def __init__(self) -> None:
        self._offer: tuple[Callable[[], object], str, float] | None = None
        self.ticket = ""
        """It names the change, so that a button takes back no later one."""

    def offer(self, take_back: Callable[[], object], words: str) -> str:
        """`words` are said once it has been taken back. Returns the ticket."""
        self._offer = (take_back, words, time.monotonic() + KEPT_SECONDS)
        self.ticket = uuid.uuid4().hex
        return self.ticket

    def take_back(self) -> str:
        """Empty if there is nothing to take back."""
        if not self._offer or time.monotonic() > self._offer[2]:
            return ""
        take_back, words, _ = self._offer
        take_back()
        self._offer = None
        return words
