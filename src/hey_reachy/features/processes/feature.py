"""Starts again a program of ours that has died, and probes them all after a failed wake."""

from hey_reachy.core.events import Event, Outcome, WakeFinished
from hey_reachy.core.lasting import Lasting
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.settings import Settings
from hey_reachy.launcher.children import Children


class ProcessesFeature:
    children: Children

    def __init__(self, life: Lifetime, lasting: Lasting, mode: Mode, settings: Settings) -> None:
        self.children = lasting.keep(Children, lambda: Children(settings, may_adopt=mode.is_live))
        if mode.is_live:
            life.repeat("The services", self.children.look_after)
            life.subscribe(self._notice)

    def _notice(self, event: Event) -> None:
        if isinstance(event, WakeFinished) and event.outcome in (Outcome.FAILED, Outcome.TIMED_OUT):
            self.children.suspect()
