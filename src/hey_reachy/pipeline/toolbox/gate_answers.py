"""The gate's open question, and the answers that come by hand: a push, or a tap on the page."""

import time
import uuid
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from threading import Event
from typing import Literal

from hey_reachy.core.events import Source
from hey_reachy.core.threads import unattended
from hey_reachy.devices.body.mover import PUSH_SECONDS, Pushes
from hey_reachy.pipeline.queue.queue import Queue
from hey_reachy.pipeline.queue.request import Request, Task
from hey_reachy.skills.plan import ANSWER_SECONDS, Ask, Say
from hey_reachy.words.locale import reply

Answer = Literal["yes", "always", "no"]


@dataclass(frozen=True)
class Pending:
    ask: Ask
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    asked_at: float = field(default_factory=time.monotonic)
    is_closed: Event = field(default_factory=Event)

    @property
    def is_open(self) -> bool:
        return not self.is_closed.is_set() and time.monotonic() < self.asked_at + ANSWER_SECONDS


class Answers:
    """The worker opens and closes a question. Any thread may answer it."""

    def __init__(self, queue: Queue, pushes: Pushes) -> None:
        self._queue = queue
        self._pushes = pushes
        self._pending: Pending | None = None
        self._watching: list[Future[None]] = []

    @property
    def pending(self) -> Pending | None:
        return self._pending if self._pending and self._pending.is_open else None

    def open(self, ask: Ask) -> None:
        self.close()
        self._pending = Pending(ask)
        if ask.needs_a_hand:
            self._watching = [unattended(self._take_a_push, self._pending)]

    def close(self) -> None:
        if self._pending:
            self._pending.is_closed.set()
        self.wait_for_a_push()  # which now ends at once

    def wait_for_a_push(self) -> None:
        wait(self._watching, PUSH_SECONDS)

    def give(self, pending: Pending, answer: Answer, source: Source) -> None:
        calls = pending.ask.agreed(for_always=answer == "always")
        task = Task(answer, steps=(Say(reply("all_right")),) if answer == "no" else calls)
        self._queue.submit(Request(source, answer, task, is_wanted=lambda: pending.is_open))

    def _take_a_push(self, pending: Pending) -> None:
        if self._pushes.wait(pending.is_closed) == "pushed":
            self.give(pending, "yes", "touch")
