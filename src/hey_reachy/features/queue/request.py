"""One thing that someone asked of the robot."""

import math
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.events import Source, Stage
from hey_reachy.features.queue.spoken_turn import SpokenTurn
from hey_reachy.features.queue.stopwatch import Stopwatch
from hey_reachy.skills.plan import Call, Steps


@dataclass(frozen=True)
class Task:
    prompt: str
    """What a model is given."""
    words: str = ""
    """Someone's own words, for code to read. Empty where the task is data, such as JSON."""
    steps: Steps = ()
    """A plan that the trigger has made. It runs through the agent, with no model call."""
    only: str = ""
    """The task is done by exactly one call of this tool, which `steps` holds."""
    is_unasked: bool = False
    """Such as a greeting. It is not remembered, and does without a tool that is switched off."""
    profile: str | None = None
    """In place of the active one, for this task alone."""

    @classmethod
    def of_call(cls, tool: str, /, **arguments: str) -> Self:
        return cls(f"Call {tool}.", steps=(Call(tool, arguments),))


@dataclass(frozen=True)
class Say:
    """Speak these words as they are, with no agent."""

    text: str
    opening: Callable[[threading.Event], object] = lambda _: None
    """Plays a sound before them. It is given the signal to stop."""
    least_percent: int = 0
    """Of the volume, for words that must be heard."""


@dataclass(frozen=True)
class Stop:
    """End the running wake and the waiting ones."""

    then: Task | None = None


Action = Task | Say | Stop | AssistantError | None
"""An error is a refusal, which is said. None is for no words at all."""


def new_request_id() -> str:
    return uuid.uuid4().hex[:12]


@dataclass
class Request:
    source: Source
    text: str
    """The user's own words."""
    action: Action
    id: str | int = field(default_factory=new_request_id)
    arrived_at: float = field(default_factory=time.monotonic)
    """When the speech ended or the message came. Every reported time counts from here."""
    expires_at: float = math.inf
    """Monotonic. If its turn comes later, it is dropped."""
    is_guest: bool = False
    """It comes from a broker that is not trusted."""
    is_wanted: Callable[[], bool] = lambda: True
    """Asked when its turn comes. If it is no longer wanted, it is dropped."""
    started: threading.Event = field(default_factory=threading.Event)
    stop: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)
    turn: SpokenTurn = field(default_factory=SpokenTurn)
    stopwatch: Stopwatch = field(init=False)

    def __post_init__(self) -> None:
        first = Stage.HEARING if self.source == "voice" else Stage.WAITING
        self.stopwatch = Stopwatch(self.arrived_at, first)
        self.stopwatch.begin(Stage.WAITING)
