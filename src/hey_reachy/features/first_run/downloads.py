"""Finds out what `setup` would download, and then does it, where the page can follow."""

import threading
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from hey_reachy.core.errors import AssistantError, Unavailable, carrying_on
from hey_reachy.core.lasting import Lasting
from hey_reachy.core.parts import Parts
from hey_reachy.core.redaction import without_secrets
from hey_reachy.core.threads import unattended
from hey_reachy.features.folders import setup_steps
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.consent import Consent, Declined


@dataclass
class Download:
    part: str
    is_optional: bool
    state: Literal["here", "missing", "waiting", "fetching", "failed"] = "missing"
    what: str = ""
    size: int = 0
    arrived: int = 0
    problem: str = ""


class Downloads:
    """It lasts through the restart that puts them to use. One thread fetches, and any may read."""

    def __init__(self) -> None:
        self.all: list[Download] = []
        self._working = threading.Lock()

    @property
    def is_busy(self) -> bool:
        return self._working.locked()

    def survey(self, parts: Parts) -> None:
        """Each step is stopped where its download would begin."""
        if self._working.acquire(blocking=False):
            try:
                steps = setup_steps(parts, with_vision=True).steps
                found = [Download(step.part, step.is_optional) for step in steps]
                for each in found:
                    _take(each, parts, may_fetch=False)
                self.all = found
            finally:
                self._working.release()

    def start(self, names: Collection[str], parts: Parts) -> None:
        if not self._working.acquire(blocking=False):
            raise Unavailable("The downloads are running already.")
        wanted = [each for each in self.all if each.part in names]
        for each in wanted:
            each.state = "waiting"
        unattended(self._fetch, wanted, parts).add_done_callback(lambda _: self._working.release())

    def _fetch(self, wanted: list[Download], parts: Parts) -> None:
        for each in wanted:
            each.state = "fetching"
            _take(each, parts, may_fetch=True)
        if any(each.state == "here" for each in wanted):
            with carrying_on():
                parts[Lasting].restart(lambda: None)


def _take(download: Download, parts: Parts, *, may_fetch: bool) -> None:
    def before_download(what: str, size: int) -> None:
        download.what, download.size, download.arrived = what, size, 0
        if not may_fetch:
            raise Declined

    def arrived(count: int) -> None:
        download.arrived += count

    consent = Consent(True, is_on_the_page=True, before_download=before_download, arrived=arrived)
    setup = setup_steps(parts.beside(replace(parts[Assets], consent=consent)), with_vision=True)
    try:
        next(step for step in setup.steps if step.part == download.part).fetch()
        download.state, download.problem = "here", ""
    except Declined:
        download.state = "missing"
    except (AssistantError, OSError) as error:
        download.state, download.problem = "failed", without_secrets(str(error))
