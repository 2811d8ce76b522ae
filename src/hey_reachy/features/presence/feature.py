"""Starts what the robot says unasked, where the owner has asked for that."""

from hey_reachy.core.events import Event, ProfileChanged, Ready
from hey_reachy.core.lasting import Lasting
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.emotions.picker import EmotionPicker
from hey_reachy.features.eyes.sight import Sight
from hey_reachy.features.presence.settings import PresenceSettings
from hey_reachy.features.presence.watch import Watch
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Task
from hey_reachy.language.prompt import MAX_REQUEST_CHARS, fitted


class PresenceFeature:
    def __init__(
        self,
        life: Lifetime,
        lasting: Lasting,
        mode: Mode,
        settings: PresenceSettings,
        profiles: ProfileChoice,
        sight: Sight,
        picker: EmotionPicker,
        queue: Queue,
    ) -> None:
        occasions = (ProfileChanged,) if lasting.is_restarting else (Ready, ProfileChanged)

        def greet(event: Event) -> None:
            is_due = isinstance(event, occasions) and not settings.is_quiet_now()
            if is_due and (greeting := profiles.current().greeting):
                task = Task(fitted(greeting, MAX_REQUEST_CHARS), is_unasked=True)
                queue.submit(Request("presence", greeting, task))

        if not mode.is_live:
            return
        life.subscribe(greet)
        if settings.idle_watch and not sight.camera.is_off:
            watch = Watch(settings, sight, queue, picker.suiting, life.publish)
            life.subscribe(watch.notice)
            life.repeat("Presence", watch.step, retry_seconds=settings.idle_interval)
            life.on_stop(watch.give_way.set)
