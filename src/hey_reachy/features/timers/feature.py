"""Keeps the timers, and rings them while the assistant runs."""

import logging

from hey_reachy.core.events import Event, ToolFinished
from hey_reachy.core.installation import command
from hey_reachy.core.lasting import Lasting
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.settings import Settings
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.timers.bell import Bell
from hey_reachy.features.timers.clock import Clock
from hey_reachy.features.timers.clockwork import Clockwork
from hey_reachy.features.timers.keeping import Keeping
from hey_reachy.features.timers.ringer import Ringer
from hey_reachy.features.timers.ringing import Ringing
from hey_reachy.features.timers.stopwatch import Stopwatch
from hey_reachy.features.timers.store import Timers
from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.features.voice.speech import Voice

log = logging.getLogger(__name__)


class TimersFeature:
    timers: Timers
    ringing: Ringing
    keeping: Keeping
    stopwatch: Stopwatch

    def __init__(
        self,
        life: Lifetime,
        lasting: Lasting,
        mode: Mode,
        settings: Settings,
        queue: Queue,
        voice: Voice,
        body: Mover,
        last_change: LastChange,
    ) -> None:
        """What rings, and what a full disk has not taken, outlast a restart of the features."""
        folder = settings.reachy_data_dir
        timers = self.timers = lasting.keep(
            Timers, lambda: Timers(folder, Clock(), dry_run=mode.dry_run)
        )
        ringing = self.ringing = lasting.keep(Ringing, lambda: Ringing(timers))
        self.keeping = Keeping(timers, ringing, last_change)
        self.stopwatch = Stopwatch(folder, timers.clock, dry_run=mode.dry_run)
        if mode.is_live:
            bell = life.repeat("The bell", life.keep(Bell(ringing, queue, voice, body)).step)
            clockwork = lasting.keep(Clockwork, lambda: Clockwork(timers))
            ringer = Ringer(clockwork, ringing, queue, voice, bell.nudge)
            queue.also_stop(ringing.dismiss, lambda: bool(ringing.now))
            life.on(ToolFinished, life.repeat("Timers", ringer.step).nudge)  # it may have set one
            life.on_close(ringer.end_telling)
        elif not mode.dry_run:
            life.subscribe(_warn_that_nothing_rings)


def _warn_that_nothing_rings(event: Event) -> None:
    if isinstance(event, ToolFinished) and event.tool.kind == "timer_set":
        log.warning(f"The timer is stored, but it rings only while {command('run')} is going.")
