"""The way to take back the last change. It is never stored, so a forgotten fact leaves no trace."""

import time
from collections.abc import Callable

KEPT_SECONDS = 600.0


class LastChange:
    """One wake at a time uses it."""

    def __init__(self) -> None:
        self._offer: tuple[Callable[[], object], str, float] | None = None

    def offer(self, take_back: Callable[[], object], words: str) -> None:
        """`words` are said once it has been taken back."""
        self._offer = (take_back, words, time.monotonic() + KEPT_SECONDS)

    def take_back(self) -> str:
        """Empty if there is nothing to take back."""
        if not self._offer or time.monotonic() > self._offer[2]:
            return ""
        take_back, words, _ = self._offer
        take_back()
        self._offer = None
        return words
