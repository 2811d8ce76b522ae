"""Keeps the timers, and rings them while the assistant runs."""

import logging

from hey_reachy.core.events import Event, ToolFinished, WakeStarted
from hey_reachy.core.installation import command
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.settings import Settings
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.timers.bell import Bell
from hey_reachy.features.timers.ringer import RETRY_SECONDS, Ringer
from hey_reachy.features.timers.ringing import Ringing
from hey_reachy.features.timers.store import Timers
from hey_reachy.features.voice.speech import Voice

log = logging.getLogger(__name__)


class TimersFeature:
    timers: Timers
    ringing: Ringing

    def __init__(
        self,
        life: Lifetime,
        mode: Mode,
        settings: Settings,
        queue: Queue,
        voice: Voice,
        body: Mover,
    ) -> None:
        self.timers = Timers(settings.reachy_data_dir, dry_run=mode.dry_run)
        self.ringing = Ringing()
        self._voice = voice
        if mode.is_live:
            ringer = Ringer(self.timers, self.ringing, queue, life.closing)
            self._bell = life.repeat("The bell", Bell(self.ringing, queue, voice, body).ring_once)
            life.on_stop(self.ringing.dismiss)
            queue.also_stop(self.ringing.is_over)
            self._ringer = life.repeat("Timers", ringer.ring_next, retry_seconds=RETRY_SECONDS)
            life.subscribe(self._notice)
        elif not mode.dry_run:
            life.subscribe(_warn_that_nothing_rings)

    def _notice(self, event: Event) -> None:
        if isinstance(event, WakeStarted) and event.source == "timer":
            self._voice.chime()
            self._bell.nudge()
        elif isinstance(event, ToolFinished):  # which may have set one
            self._ringer.nudge()


def _warn_that_nothing_rings(event: Event) -> None:
    if isinstance(event, ToolFinished) and event.tool.kind == "timer_set":
        log.warning(f"The timer is stored, but it rings only while {command('run')} is going.")
