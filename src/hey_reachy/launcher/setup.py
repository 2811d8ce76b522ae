"""Collects what each feature wants fetched. One part's failure does not stop the others."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from hey_reachy.core.errors import Unavailable

log = logging.getLogger(__name__)

Fetch = Callable[[], object]


@dataclass(frozen=True)
class Step:
    part: str
    fetch: Fetch
    is_optional: bool


class Setup:
    def __init__(self, *, with_vision: bool) -> None:
        self.with_vision = with_vision
        self._steps: list[Step] = []

    @property
    def steps(self) -> list[Step]:
        """The needed ones first."""
        return sorted(self._steps, key=lambda step: step.is_optional)

    def need(self, part: str, fetch: Fetch) -> None:
        self._steps.append(Step(part, fetch, is_optional=False))

    def offer(self, part: str, fetch: Fetch) -> None:
        self._steps.append(Step(part, fetch, is_optional=True))

    def run(self) -> bool:
        """Whether every needed part is there."""
        is_whole = True
        for step in self.steps:
            part = f"{step.part} (optional)" if step.is_optional else step.part
            try:
                log.info("%s: %s", part, step.fetch())
            except Unavailable as error:
                log.warning("%s: %s", part, error)
                is_whole &= step.is_optional
        return is_whole
