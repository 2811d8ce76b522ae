"""What the assistant reports, and how that reaches each subscriber. docs/commands.md has more."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, Literal, dataclass_transform

from pydantic.alias_generators import to_snake

from hey_reachy.core.threads import Mailbox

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


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
@dataclass(frozen=True, kw_only=True)
class Event:
    """Each subclass is a frozen dataclass, and its name is public: WakeStarted is wake_started."""

    name: ClassVar[str]
    ts: float = field(default_factory=time.time)

    def __init_subclass__(cls) -> None:
        cls.name = to_snake(cls.__name__)
        dataclass(frozen=True, kw_only=True)(cls)


class Ready(Event):
    """Requests are accepted, and a reachable broker is subscribed."""


class BrokerConnected(Event):
    """The action topic is subscribed, for the first time or again."""


class RobotAttached(Event):
    """It has been plugged in, and takes the simulator's place."""


class Listening(Event):
    """A request is being taken down, after the wake phrase or as a follow-up."""

    follow_up: bool


class MuteChanged(Event):
    muted: bool


class ProfileChanged(Event):
    profile: str


class SleepChanged(Event):
    asleep: bool


class PresenceChanged(Event):
    """A kind of visitor has come, or with a count of 0 has gone."""

    kind: str
    count: int
    description: str


class ToolFinished(Event):
    tool: ToolUse


class WakeStarted(Event):
    source: Source
    request_id: str | int
    request: str


class WakeFinished(Event):
    """The one closing event of a request. docs/commands.md describes each field."""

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
        self._mailboxes: list[Mailbox[Event]] = []
        self._standing: dict[type[Event], Event] = {}
        """The latest of those that still hold, for a subscriber that comes later."""

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Returns the way to deliver what is waiting, and end the subscription."""

        def end() -> None:
            self._mailboxes.remove(mailbox)
            mailbox.close(FLUSH_SECONDS)

        overflow = f"{subscriber} is not keeping up, and misses events."
        mailbox = Mailbox(subscriber, BACKLOG_EVENTS, overflow)
        for event in tuple(self._standing.values()):
            mailbox.post(event)
        self._mailboxes.append(mailbox)
        return end

    def publish(self, event: Event) -> None:
        if isinstance(event, Ready | SleepChanged):
            self._standing[type(event)] = event
        for mailbox in tuple(self._mailboxes):
            mailbox.post(event)
