"""Keeps the timers, and rings them while the assistant runs."""

import logging
from functools import partial

from hey_reachy.abilities.timers.bell import Bell, Ringer, Station
from hey_reachy.abilities.timers.clockwork import Clockwork
from hey_reachy.abilities.timers.orders import OrderSkills
from hey_reachy.abilities.timers.page import add_routes
from hey_reachy.abilities.timers.ringing import Keeping, Ringing
from hey_reachy.abilities.timers.skills import TimerSkills
from hey_reachy.abilities.timers.stopwatch import Stopwatch
from hey_reachy.abilities.timers.store import Timers
from hey_reachy.abilities.timers.timer import Clock
from hey_reachy.core.events import Event, ToolFinished
from hey_reachy.core.installation import command
from hey_reachy.devices.body.feature import the_body
from hey_reachy.devices.player.feature import the_player, the_track_finder
from hey_reachy.devices.voice.feature import the_voice
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.toolbox.feature import the_preparer
from hey_reachy.pipeline.undo.feature import the_last_change
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.wiring.openings import the_whereabouts

log = logging.getLogger(__name__)


@Part
def the_timers(app: App) -> Timers:
    return Timers(app.data_folder, Clock(), dry_run=app.mode.dry_run)


@Part
def the_ringing(app: App) -> Ringing:
    return Ringing(the_timers(app))


@Part
def _the_clockwork(app: App) -> Clockwork:
    return Clockwork(the_timers(app))


@Part
def _the_bell(app: App) -> None:
    if app.mode.is_live:
        ringing, queue, voice = the_ringing(app), the_queue(app), partial(the_voice, app)
        station = Station(the_player(app), lambda words: the_track_finder(app)(words))
        bell = app.keep(Bell(ringing, queue, voice, the_body(app), station))
        start_the_bell = app.repeat("The bell", bell.step).nudge
        ringer = Ringer(_the_clockwork(app), ringing, queue, voice, start_the_bell)
        app.closers.enter_context(queue.also_stopping(ringing.dismiss, lambda: bool(ringing.now)))
        app.on(ToolFinished, app.repeat("Timers", ringer.step).nudge)  # it may have set one
        app.on_close(ringer.end_telling)
    elif not app.mode.dry_run:
        app.subscribe(_warn_that_nothing_rings)


def _warn_that_nothing_rings(event: Event) -> None:
    if isinstance(event, ToolFinished) and event.tool.kind == "timer_set":
        log.warning(f"The timer is stored, but it rings only while {command('run')} is going.")


@Part
def _keeping(app: App) -> Keeping:
    return Keeping(the_timers(app), the_ringing(app), the_last_change(app))


def _timer_skills(app: App) -> TimerSkills:
    return TimerSkills(the_timers(app), the_ringing(app), _keeping(app), the_track_finder(app))


def _order_skills(app: App) -> OrderSkills:
    return OrderSkills(_keeping(app), the_preparer(app), the_whereabouts(app))


def _stopwatch(app: App) -> Stopwatch:
    return Stopwatch(app.data_folder, Clock(), dry_run=app.mode.dry_run)


FEATURE = Feature(
    parts=[_the_bell],
    skills={TimerSkills: _timer_skills, OrderSkills: _order_skills, Stopwatch: _stopwatch},
    routes=[lambda app, api: add_routes(api, _keeping(app))],
)
