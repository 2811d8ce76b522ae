"""Collects what each feature wants fetched. One part's failure does not stop the others."""

import logging
from collections.abc import Callable

from hey_reachy.core.errors import Unavailable

log = logging.getLogger(__name__)


Fetch = Callable[[], object]


class Setup:
    def __init__(self, *, with_vision: bool) -> None:
        self.with_vision = with_vision
        self._needed: list[tuple[str, Fetch]] = []
        self._optional: list[tuple[str, Fetch]] = []

    def need(self, part: str, fetch: Fetch) -> None:
        self._needed.append((part, fetch))

    def offer(self, part: str, fetch: Fetch) -> None:
        self._optional.append((f"{part} (optional)", fetch))

    def run(self) -> bool:
        """Whether every needed part is there."""
        fetched = [_step(*each) for each in (*self._needed, *self._optional)]
        return all(fetched[: len(self._needed)])


def _step(part: str, fetch: Fetch) -> bool:
    try:
        log.info("%s: %s", part, fetch())
    except Unavailable as error:
        log.warning("%s: %s", part, error)
        return False
    return True
