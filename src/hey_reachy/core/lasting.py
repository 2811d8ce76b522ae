"""What outlives a restart of the features, which is how a changed setting takes effect."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar, cast

T = TypeVar("T")
Undo = Callable[[], object]


class Lasting:
    """Features use it while they are built. It closes after all of them."""

    def __init__(self, restart: Callable[[Undo], None] = lambda _: None) -> None:
        self.restart = restart
        """Closes the features, and builds them from the settings as they now are.

        If that fails, it calls the way to undo the change, builds them again, and raises.
        """
        self.is_restarting = False
        self._parts: dict[type, Any] = {}
        self._closers = ExitStack()

    def keep(self, kind: type[T], make: Callable[[], T] | None = None) -> T:
        """The one of this kind, which is made the first time."""
        if kind not in self._parts:
            self._parts[kind] = part = (make or kind)()
            self._closers.callback(getattr(part, "close", bool))
        return cast(T, self._parts[kind])

    def close(self) -> None:
        self._closers.close()
