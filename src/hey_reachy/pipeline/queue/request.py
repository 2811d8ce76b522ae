"""One thing that someone asked of the robot.

A wake works ahead on the words of someone who has paused, until it is known that they finished.
"""

import math
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.events import Source, Stage
from hey_reachy.skills.plan import Call, Steps

LONGEST_WAIT_SECONDS = 30.0  # the listener settles it within one pause, unless it is stuck


class SpokenTurn:
    """It is settled once: it is over, or it is withdrawn. Any thread may use it."""

    def __init__(self, *, is_open: bool = False, seems_whole: bool = False) -> None:
        self.is_over, self.seems_whole = not is_open, seems_whole
        self._is_withdrawn = False
        self._settling = threading.Condition()
        self._held_back: list[Callable[[], object]] = []

    def end(self) -> bool:
        """False if it was withdrawn first."""
        with self._settling:
            if not self._is_withdrawn:
                self.is_over = True
                while self._held_back:
                    self._held_back.pop(0)()
                self._settling.notify_all()
            return self.is_over

    def withdraw(self) -> bool:
        """The speaker has gone on, so another request will hold all their words.

        False if it was over first.
        """
        with self._settling:
            self._is_withdrawn = not self.is_over
            self._held_back.clear()
            self._settling.notify_all()
            return self._is_withdrawn

    def wait(self) -> bool:
        """Whether it has come to its end."""
        with self._settling:
            self._settling.wait_for(
                lambda: self.is_over or self._is_withdrawn, LONGEST_WAIT_SECONDS
            )
            return not self.withdraw()

    def when_over(self, work: Callable[[], object]) -> None:
        """In the order given, and never if it is withdrawn."""
        with self._settling:
            if self.is_over:
                work()
            elif not self._is_withdrawn:
                self._held_back.append(work)


class Stopwatch:
    """Any thread may use it."""

    def __init__(self, began_at: float, stage: Stage) -> None:
        self._stage: Stage | None = stage
        self._since = began_at
        self._seconds = defaultdict[Stage, float](float)
        self._changing = threading.Lock()

    def begin(self, stage: Stage | None) -> None:
        with self._changing:
            if self._stage:
                now = time.monotonic()
                self._seconds[self._stage] += now - self._since
                self._stage, self._since = stage, now

    def stop(self) -> None:
        self.begin(None)

    def milliseconds(self) -> dict[Stage, int]:
        """Of the stages that it has been through. It stops here at the latest."""
        self.stop()
        spent = {stage: round(self._seconds[stage] * 1000) for stage in Stage}
        return {stage: ms for stage, ms in spent.items() if ms}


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
    rivals: tuple[tuple[str, float], ...] = ()
    """Other words that may have been said, each with its share of the odds."""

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
