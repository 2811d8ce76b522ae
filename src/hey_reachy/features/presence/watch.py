"""Greets people and cats as they arrive. A glance gives way to any wake."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from hey_reachy.core.deadline import DeadlinePassed, Stopped, run_until
from hey_reachy.core.errors import VisionUnavailable
from hey_reachy.core.events import Event, Listening, PresenceChanged, WakeStarted
from hey_reachy.features.eyes.camera import Frame
from hey_reachy.features.eyes.feeds import Picture
from hey_reachy.features.eyes.sight import Sight
from hey_reachy.features.presence.settings import PresenceSettings
from hey_reachy.features.presence.visitors import (
    QUESTION,
    Visitors,
    counts_in,
    has_changed,
    thumbnail_of,
)
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Task
from hey_reachy.skills.plan import Call, Say

GLANCE_SECONDS = 150.0
# The words, and the feeling of the move. A cat gets a gentle one.
GREETINGS = {"human": ("Hello there!", "welcoming"), "cat": ("Hello, kitty.", "curious")}


@dataclass
class Watch:
    settings: PresenceSettings
    sight: Sight
    queue: Queue
    move_for: Callable[[str], str]
    publish: Callable[[Event], None]
    _judged: Picture | None = None
    _description: str = ""
    give_way: threading.Event = field(default_factory=threading.Event)
    _visitors: Visitors = field(default_factory=Visitors)

    def notice(self, event: Event) -> None:
        if isinstance(event, Listening | WakeStarted):
            self.give_way.set()

    def step(self) -> float:
        """Returns the seconds until the next glance."""
        self.give_way.clear()
        if not self.queue.is_wanted:
            with suppress(Stopped):
                self._glance()
                counts = counts_in(self._description)
                for kind in self._visitors.changes(counts):
                    self._announce(kind, counts[kind])
        return self.settings.idle_interval

    def _glance(self) -> None:
        frame = self.sight.camera.fresh_frame()
        if has_changed(thumbnail := thumbnail_of(frame), self._judged):
            deadline = time.monotonic() + GLANCE_SECONDS
            try:
                run_until(self._describe(frame), deadline, self.give_way, threading.Event())
            except DeadlinePassed as error:
                raise VisionUnavailable("The vision model took too long.") from error
            self._judged = thumbnail

    async def _describe(self, frame: Frame) -> None:
        self._description = await self.sight.answer(QUESTION, frame)

    def _announce(self, kind: str, count: int) -> None:
        self.publish(PresenceChanged(kind=kind, count=count, description=self._description))
        if count and not self.settings.is_quiet_now():
            words, feeling = GREETINGS[kind]
            move = Call("play_emotion", {"name": self.move_for(feeling)})
            arrival = f"A {kind} has arrived."
            greeting = Task(arrival, steps=(Say(words), move), is_unasked=True)
            self.queue.submit(Request("presence", arrival, greeting))
