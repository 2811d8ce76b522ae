"""Typed events, and the bus that carries them to subscribers."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, Literal

log = logging.getLogger(__name__)

BACKLOG_EVENTS = 20_000
FLUSH_SECONDS = 3.0

Source = Literal["voice", "mqtt", "text", "timer", "presence"]


class Outcome(StrEnum):
    ANSWERED = "answered"
    NOTHING_HEARD = "nothing_heard"
    INTERRUPTED = "interrupted"
    BUDGET_EXCEEDED = "budget_exceeded"
    TIMED_OUT = "timed_out"
    FAILED = "failed"
    DROPPED = "dropped"

    @property
    def is_failure(self) -> bool:
        return self not in (Outcome.ANSWERED, Outcome.NOTHING_HEARD, Outcome.INTERRUPTED)


@dataclass(frozen=True)
class ToolUse:
    name: str
    input: dict[str, Any]
    ok: bool
    result: str


@dataclass(frozen=True, kw_only=True)
class Event:
    name: ClassVar[str]
    ts: float = field(default_factory=time.time)


@dataclass(frozen=True, kw_only=True)
class Ready(Event):
    """Requests are accepted, and a reachable broker is subscribed."""

    name = "ready"


@dataclass(frozen=True, kw_only=True)
class BrokerConnected(Event):
    """The action topic is subscribed, for the first time or again."""

    name = "broker_connected"


@dataclass(frozen=True, kw_only=True)
class Listening(Event):
    """A request is being taken down, after the wake phrase or as a follow-up."""

    name = "listening"
    follow_up: bool


@dataclass(frozen=True, kw_only=True)
class MuteChanged(Event):
    name = "mute_changed"
    muted: bool


@dataclass(frozen=True, kw_only=True)
class ProfileChanged(Event):
    name = "profile_changed"
    profile: str


@dataclass(frozen=True, kw_only=True)
class SleepChanged(Event):
    name = "sleep_changed"
    asleep: bool


@dataclass(frozen=True, kw_only=True)
class PresenceChanged(Event):
    """A kind of visitor has come, or with a count of 0 has gone."""

    name = "presence_changed"
    kind: str
    count: int
    description: str


@dataclass(frozen=True, kw_only=True)
class ToolFinished(Event):
    name = "tool_finished"
    tool: ToolUse


@dataclass(frozen=True, kw_only=True)
class WakeStarted(Event):
    name = "wake_started"
    source: Source
    request_id: str | int
    request: str


@dataclass(frozen=True, kw_only=True)
class WakeFinished(Event):
    """The one closing event of a request. docs/commands.md describes each field."""

    name = "wake_finished"
    source: Source
    request_id: str | int
    request: str
    outcome: Outcome
    reply: str
    tools: tuple[ToolUse, ...]
    backend: str
    model: str
    model_calls: int
    max_model_calls: int
    cycles: int
    tokens_in: int
    tokens_out: int
    cost_usd: float
    model_ms: int
    first_action_ms: int | None
    first_audio_ms: int | None
    wall_ms: int


Subscriber = Callable[[Event], object]


class EventBus:
    """Gives each subscriber its own thread and backlog, so none can slow or break a wake."""

    def __init__(self) -> None:
        self._mailboxes: list[_Mailbox] = []

    def subscribe(self, subscriber: Subscriber) -> None:
        self._mailboxes.append(_Mailbox(subscriber))

    def publish(self, event: Event) -> None:
        for mailbox in self._mailboxes:
            mailbox.post(event)

    def close(self) -> None:
        """Deliver what is waiting, then end the threads."""
        for mailbox in self._mailboxes:
            mailbox.close()


class _Mailbox:
    def __init__(self, subscriber: Subscriber) -> None:
        self._subscriber = subscriber
        self._backlog: queue.Queue[Event | None] = queue.Queue(BACKLOG_EVENTS)
        self._overflowing = False
        self._thread = threading.Thread(target=self._deliver, name="events", daemon=True)
        self._thread.start()

    def post(self, event: Event | None) -> None:
        try:
            self._backlog.put_nowait(event)
        except queue.Full:
            if not self._overflowing:
                log.warning("%s is not keeping up, and misses events.", self._subscriber)
            self._overflowing = True
        else:
            self._overflowing = False

    def close(self) -> None:
        self.post(None)
        self._thread.join(FLUSH_SECONDS)

    def _deliver(self) -> None:
        last_error = ""
        while (event := self._backlog.get()) is not None:
            try:
                self._subscriber(event)
            except Exception as error:
                if repr(error) != last_error:  # a full or closed stream fails for every event
                    log.exception("%s failed on a %s event.", self._subscriber, event.name)
                last_error = repr(error)
