"""What the assistant reports. docs/commands.md describes each event."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, Literal

Source = Literal["voice", "mqtt", "text", "timer", "presence", "home", "touch"]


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
