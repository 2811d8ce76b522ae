"""Starts what the robot says unasked, where the owner has asked for that."""

from hey_reachy.abilities.presence.settings import PresenceSettings
from hey_reachy.abilities.presence.watch import Watch
from hey_reachy.core.events import Event, ProfileChanged, Ready
from hey_reachy.devices.eyes.feature import the_sight
from hey_reachy.pipeline.profiles.feature import the_profile_choice
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.queue.request import Request, Task
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.wiring.openings import is_watching, the_feelings
from hey_reachy.words.prompt import MAX_REQUEST_CHARS, fitted


@Part
def _greeting(app: App) -> None:
    def greet(event: Event) -> None:
        is_due = isinstance(event, Ready | ProfileChanged) and not app.is_quiet_now()
        if is_due and (greeting := the_profile_choice(app).current().greeting):
            task = Task(fitted(greeting, MAX_REQUEST_CHARS), is_unasked=True)
            the_queue(app).submit(Request("presence", greeting, task))

    if app.mode.is_live:
        app.subscribe(greet)


@Part
def _watching(app: App) -> None:
    settings = app.settings(PresenceSettings)
    if app.mode.is_live and settings.idle_watch and not (sight := the_sight(app)).camera.is_off:
        move_for = the_feelings(app).move_for
        watch = Watch(settings, sight, the_queue(app), move_for, app.publish, app.is_quiet_now)
        app.subscribe(watch.notice)
        app.repeat("Presence", watch.step, retry_seconds=settings.idle_interval)
        app.on_stop(watch.give_way.set)


FEATURE = Feature(
    parts=[_greeting, _watching],
    fills=[is_watching.filled_by(lambda app: app.settings(PresenceSettings).idle_watch)],
)
