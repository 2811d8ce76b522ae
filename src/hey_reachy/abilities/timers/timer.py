"""One timer, alarm or reminder."""

import os
import time
import uuid
from collections.abc import Iterator
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from hey_reachy.skills.plan import Call
from hey_reachy.words.locale import Phrases, own_phrases
from hey_reachy.words.repeats import Repeat

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
MOST_WORDS_CHARS = 280
YEAR_3000 = 32_503_680_000
LEAST_SHIFT_SECONDS = 0.5  # less is only the time between reading the two clocks
Kind = Literal["timer", "alarm", "reminder"]


class Clock:
    """The machine's two clocks. Only the one on the wall can be wrong, or be set."""

    def wall(self) -> float:
        return time.time()

    def steady(self) -> float:
        """On Linux only this one goes on while a laptop sleeps."""
        return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))

    @cached_property
    def era(self) -> str:
        """Steady times can be compared only within one era."""
        return BOOT_ID.read_text().strip() if BOOT_ID.exists() else f"process {os.getpid()}"

    def offset(self) -> float:
        return self.wall() - self.steady()


def new_timer_id() -> str:
    return f"t_{uuid.uuid4().hex[:10]}"


class Steady(BaseModel):
    """How the clocks stood when `due` was worked out, so that a length outlasts a clock's step."""

    era: str
    offset: float


class Timer(BaseModel):
    id: str = Field(default_factory=new_timer_id)
    due: float = Field(ge=0, le=YEAR_3000)
    """Seconds since 1970. For a time of day that repeats, it is worked out from the rule."""
    seconds: float | None = Field(default=None, ge=0, le=YEAR_3000)
    """Its length, unless it was set for a time of day."""
    label: str = ""
    reminder: str = ""
    """The user's words, such as "to call my mum"."""
    calls: list[Call] = []
    """Of an order for later. It is kept as a reminder, and they run in place of its sentence."""
    sound: str = ""
    """The words for what an alarm plays in place of the bell."""
    kind: Kind = "timer"
    repeat: Repeat | None = None
    paused_seconds: float | None = Field(default=None, ge=0, le=YEAR_3000)
    """What is left of it, while it is paused."""
    steady: Steady | None = None
    first_due: float | None = None
    """Its rule counts from here, which is its first ring since it was last changed."""
    rung: list[float] = []
    """Its latest rings, so that a clock that is set back does not repeat one."""
    missed: float | None = None

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(self.due)

    @property
    def is_a_length(self) -> bool:
        return bool(self.seconds or (self.repeat and self.repeat.unit == "second"))

    def rings(self, near: float) -> Iterator[float]:
        if not self.repeat:
            return iter([self.due])
        if self.repeat.unit == "second":
            return self.repeat.changed(first=self.at).rings(near)
        return (at for at in self.repeat.rings(near) if at >= (self.first_due or 0))

    def rings_on(self, day: date) -> datetime | None:
        start = max(self.due, datetime.combine(day, datetime.min.time()).timestamp()) - 0.001
        ring = next((datetime.fromtimestamp(at) for at in self.rings(start) if at > start), None)
        return ring if ring and ring.date() == day else None

    def changed(self, **changes: Any) -> "Timer":
        """By its owner. With a new `due`, what was noted of its earlier rings no longer holds."""
        if "due" in changes:
            afresh: dict[str, Any] = {"steady": None, "rung": [], "missed": None}
            changes = afresh | {"first_due": changes["due"]} | changes
        return self.model_copy(update=changes)

    def following(self, moment: datetime) -> list["Timer"]:
        """Itself at its next ring, if it has one."""
        ring = self.repeat and self.repeat.after(moment)
        return [self.changed(due=ring)] if ring else []

    def held_steady(self, clock: Clock) -> "Timer":
        """From now on it is as far off as it is now, whatever is done to the wall clock."""
        return self.model_copy(update={"steady": Steady(era=clock.era, offset=clock.offset())})

    def is_steady(self, clock: Clock) -> bool:
        return bool(self.steady and self.steady.era == clock.era)

    def as_of_now(self, clock: Clock) -> "Timer":
        """With its `due` as the wall clock now has it."""
        shift = clock.offset() - self.steady.offset if self.steady and self.is_steady(clock) else 0
        if abs(shift) < LEAST_SHIFT_SECONDS:
            return self
        repeat = self.repeat
        if repeat and repeat.last:
            last = datetime.fromtimestamp(max(0, repeat.last.timestamp() + shift))
            repeat = repeat.changed(last=last)
        shifted = self.model_copy(update={"due": max(0, self.due + shift), "repeat": repeat})
        return shifted.held_steady(clock)


def words_for(*names: str) -> Phrases:
    return own_phrases("timers", *names)
