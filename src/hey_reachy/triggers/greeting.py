"""Has a profile say its greeting, at start-up and when it is switched to."""

from dataclasses import dataclass

from hey_reachy.brain.prompt import MAX_REQUEST_CHARS, fitted
from hey_reachy.brain.task import Task
from hey_reachy.core.events import Event, ProfileChanged, Ready
from hey_reachy.core.settings import Settings
from hey_reachy.loop.request import Request
from hey_reachy.loop.worker import Worker
from hey_reachy.profiles.choice import ProfileChoice


@dataclass(frozen=True)
class GreetingTrigger:
    settings: Settings
    choice: ProfileChoice
    worker: Worker

    def __call__(self, event: Event) -> None:
        is_due = isinstance(event, Ready | ProfileChanged) and not self.settings.is_quiet_now()
        if is_due and (greeting := self.choice.current().greeting):
            task = Task(fitted(greeting, MAX_REQUEST_CHARS), is_unasked=True)
            self.worker.submit(Request("presence", greeting, task))
