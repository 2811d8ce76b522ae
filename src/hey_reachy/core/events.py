"""What the assistant reports, and how that reaches each subscriber. docs/commands.md has more."""

import json
import queue
import time
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, Literal

from hey_reachy.core.errors import Notice
from hey_reachy.core.threads import unattended

Source = Literal["voice", "mqtt", "text", "timer", "presence", "home", "touch"]
BACKLOG_EVENTS = 20_000
FLUSH_SECONDS = 3.0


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


class Stage(StrEnum):
    """Where the time goes until the first move or sound."""

    HEARING = "hearing"
    WAITING = "waiting"
    UNDERSTANDING = "understanding"
    MODEL = "model"
    TOOLS = "tools"
    VOICE = "voice"


@dataclass(frozen=True)
class ToolUse:
    name: str
    input: dict[str, Any]
    ok: bool
    result: str
    kind: str = ""
    """Of a built-in skill's result, such as `emotion` or `timer_set`."""
    data: dict[str, Any] = field(default_factory=dict)
    """The facts from which `result` was written."""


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
class RobotAttached(Event):
    """It has been plugged in, and takes the simulator's place."""

    name = "robot_attached"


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
    stages_ms: dict[Stage, int] = field(default_factory=dict)

    @property
    def first_response_ms(self) -> int | None:
        times = (self.first_action_ms, self.first_audio_ms)
        return min((ms for ms in times if ms is not None), default=None)


Subscriber = Callable[[Event], object]


def to_json(value: Any) -> str:
    """Strict JSON. A model can pass NaN or Infinity to a tool, and those become null."""
    return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None))


def event_line(event: Event) -> str:
    return to_json({"event": event.name, **asdict(event)})


class EventBus:
    """Each subscriber has its own thread and backlog, so none can slow a wake."""

    def __init__(self) -> None:
        self._mailboxes: list[_Mailbox] = []
        self._standing: dict[type[Event], Event] = {}
        """The latest of those that still hold, for a subscriber that comes later."""

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Returns the way to deliver what is waiting, and end the subscription."""

        def end() -> None:
            self._mailboxes.remove(mailbox)
            mailbox.close()

        mailbox = _Mailbox(subscriber)
        for event in tuple(self._standing.values()):
            mailbox.post(event)
        self._mailboxes.append(mailbox)
        return end

    def publish(self, event: Event) -> None:
        if isinstance(event, Ready | SleepChanged):
            self._standing[type(event)] = event
        for mailbox in tuple(self._mailboxes):
            mailbox.post(event)


class _Mailbox:
    def __init__(self, subscriber: Subscriber) -> None:
        self._subscriber = subscriber
        self._backlog: queue.Queue[Event | None] = queue.Queue(BACKLOG_EVENTS)
        self._overflow = Notice()
        self._delivering = unattended(self._deliver)

    def post(self, event: Event | None) -> None:
        try:
            self._backlog.put_nowait(event)
            self._overflow.clear()
        except queue.Full:
            self._overflow.warn(f"{self._subscriber} is not keeping up, and misses events.")

    def close(self) -> None:
        self.post(None)
        wait([self._delivering], FLUSH_SECONDS)

    def _deliver(self) -> None:
        notice = Notice()  # a full or closed stream fails for every event
        while (event := self._backlog.get()) is not None:
            try:
                self._subscriber(event)
            except Exception as error:
                notice.warn(f"{self._subscriber} failed on an event, with {error!r}.", error)
