"""Whether someone who has paused has also finished. A wake works ahead on their words meanwhile."""

import threading
from collections.abc import Callable

LONGEST_WAIT_SECONDS = 30.0  # the listener settles it within one pause, unless it is stuck


class SpokenTurn:
    """It is settled once: it is over, or it is withdrawn. Any thread may use it."""

    def __init__(self, *, is_open: bool = False) -> None:
        self.is_over = not is_open
        self._is_withdrawn = False
        self._settling = threading.Condition()
        self._held_back: list[Callable[[], object]] = []

    def end(self) -> bool:
        """False if it was withdrawn first."""
        with self._settling:
            if not self._is_withdrawn:
                self.is_over = True
                while self._held_back:
                    self._held_back.pop(0)()
                self._settling.notify_all()
            return self.is_over

    def withdraw(self) -> bool:
        """The speaker has gone on, so another request will hold all their words.

        False if it was over first.
        """
        with self._settling:
            self._is_withdrawn = not self.is_over
            self._held_back.clear()
            self._settling.notify_all()
            return self._is_withdrawn

    def wait(self) -> bool:
        """Whether it has come to its end."""
        with self._settling:
            self._settling.wait_for(
                lambda: self.is_over or self._is_withdrawn, LONGEST_WAIT_SECONDS
            )
            return not self.withdraw()

    def when_over(self, work: Callable[[], object]) -> None:
        """In the order given, and never if it is withdrawn."""
        with self._settling:
            if self.is_over:
                work()
            elif not self._is_withdrawn:
                self._held_back.append(work)
