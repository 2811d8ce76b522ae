"""Greets people and cats as they arrive. It has a thread of its own, and gives way to any wake."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from hey_reachy.brain.deadline import DeadlinePassed, Stopped, run_until
from hey_reachy.brain.task import Task
from hey_reachy.core.errors import Notice, VisionUnavailable
from hey_reachy.core.events import Event, Listening, PresenceChanged, Ready, WakeStarted
from hey_reachy.core.settings import Settings
from hey_reachy.eyes.camera import Frame
from hey_reachy.eyes.feeds import Picture
from hey_reachy.eyes.presence import QUESTION, Visitors, counts_in, has_changed, thumbnail_of
from hey_reachy.eyes.sight import Sight
from hey_reachy.loop.request import Request
from hey_reachy.loop.worker import Worker
from hey_reachy.skills.plan import Call, Say

GLANCE_SECONDS = 150.0
# The words, and the feeling of the move. A cat gets a gentle one.
GREETINGS = {"human": ("Hello there!", "welcoming"), "cat": ("Hello, kitty.", "curious")}


@dataclass
class PresenceTrigger:
    settings: Settings
    sight: Sight
    worker: Worker
    move_for: Callable[[str], str]
    publish: Callable[[Event], None]
    _judged: Picture | None = None
    _description: str = ""
    _give_way: threading.Event = field(default_factory=threading.Event)
    _closing: threading.Event = field(default_factory=threading.Event)

    def __call__(self, event: Event) -> None:
        if isinstance(event, Listening | WakeStarted):
            self._give_way.set()
        elif isinstance(event, Ready):
            threading.Thread(target=self._run, name="presence", daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        self._give_way.set()

    def _run(self) -> None:
        visitors = Visitors()
        notice, pause = Notice(), 0.0
        while not self._closing.wait(pause):
            pause = self.settings.idle_interval
            self._give_way.clear()
            if self.worker.is_wanted:
                continue
            try:
                self._glance()
            except Stopped:
                continue
            except (VisionUnavailable, DeadlinePassed) as error:
                if not self._closing.is_set():
                    notice.warn(f"Presence: {str(error) or 'The vision model took too long.'}")
                continue
            notice.clear()
            counts = counts_in(self._description)
            for kind in visitors.changes(counts):
                self._announce(kind, counts[kind])

    def _glance(self) -> None:
        frame = self.sight.camera.fresh_frame()
        if has_changed(thumbnail := thumbnail_of(frame), self._judged):
            deadline = time.monotonic() + GLANCE_SECONDS
            run_until(self._describe(frame), deadline, self._give_way, threading.Event())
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
            self.worker.submit(Request("presence", arrival, greeting))
