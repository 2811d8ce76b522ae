"""One timer, alarm or reminder."""

import os
import re
import time
import uuid
from collections.abc import Iterator
from datetime import date, datetime
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path
from typing import Any, Literal, Self

from dateutil import rrule
from pydantic import BaseModel, Field, NaiveDatetime

from hey_reachy.words.days import WEEKDAYS
from hey_reachy.words.lengths import length_in
from hey_reachy.words.locale import Phrases, own_phrases

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
Unit = Literal["second", "day", "week", "month", "year"]
WORKING_DAYS, WEEKEND = [0, 1, 2, 3, 4], [5, 6]
_UNITS: dict[Unit, str] = {
    "week": "week",
    "day": "day|daily|^every$|^each$",
    "month": "month",
    "year": "year|annual",
}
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


class Repeat(BaseModel):
    """How one repeats. A time of day follows the wall clock, also in summer time."""

    unit: Unit
    count: int = Field(1, ge=1)
    weekdays: list[Literal[0, 1, 2, 3, 4, 5, 6]] = []
    """Monday is 0."""
    first: NaiveDatetime
    """In local time. It gives the time of day, and the day of the month."""
    last: NaiveDatetime | None = None
    skipped: list[date] = []

    @classmethod
    def of_words(cls, words: str, first: datetime) -> Self:
        """Of what REPEAT has found."""
        number = re.search(r"\d+", words)
        count = 2 if " other " in words else max(1, int(number[0])) if number else 1
        if weekdays := weekdays_in(words):
            weekly = {"unit": "week", "count": count, "weekdays": weekdays, "first": first}
            return cls.model_validate(weekly)
        if unit := next((unit for unit, form in _UNITS.items() if re.search(form, words)), None):
            return cls(unit=unit, count=count, first=first)
        length = re.sub(r"^(every|each) (other )?|ly$", "", words)
        seconds = length_in(length) or length_in(f"{count} {length}") or 1
        return cls(unit="second", count=round(seconds), first=first)

    def changed(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def after(self, moment: datetime) -> float | None:
        """None once it has run out."""
        now = moment.timestamp()
        return next((at for at in self.rings(near=now) if at > now), None)

    def rings(self, near: float) -> Iterator[float]:
        """In order, as seconds since 1970. Of those before `near`, it may give only the last."""
        in_time = takewhile(lambda at: not self.last or at <= self.last, self._all(near))
        return (at.timestamp() for at in in_time if at.date() not in self.skipped)

    def _all(self, near: float) -> Iterator[datetime]:
        if self.unit == "second":  # a length, which summer time does not stretch
            first = self.first.timestamp()
            near = min(near, self.last.timestamp()) if self.last else near
            numbers = count(max(0, int((near - first) // self.count)))
            return (datetime.fromtimestamp(first + n * self.count) for n in numbers)
        frequency = {"day": rrule.DAILY, "week": rrule.WEEKLY}.get(self.unit, rrule.MONTHLY)
        by_date = frequency == rrule.MONTHLY
        rule = rrule.rrule(
            frequency,  # type: ignore[arg-type]
            dtstart=self.first,
            interval=self.count * (12 if self.unit == "year" else 1),
            byweekday=self.weekdays or None,
            # The 31st, or else the month's last day.
            bymonthday=(self.first.day, -1) if by_date else None,
            bysetpos=1 if by_date else None,
        )
        return iter(rule)


def weekdays_in(words: str) -> list[int]:
    """Of plain words, such as "monday to friday" or "every day but sunday"."""
    wanted, *unwanted = re.split(r" (?:except|but) ", words, maxsplit=1)
    if unwanted:
        return sorted({*(weekdays_in(wanted) or range(7))} - {*weekdays_in(unwanted[0])})
    names, days = WEEKDAYS.split(), set[int]()
    for first, last in re.findall(r"(\w+day)(?:s? (?:to|through|thru) (\w+day))?", words):
        if first in names:
            start = names.index(first)
            length = (names.index(last if last in names else first) - start) % 7 + 1
            days |= {(start + n) % 7 for n in range(length)}
    days |= {*WORKING_DAYS} if re.search(r"(week|work) ?day", words) else set()
    return sorted(days | {*WEEKEND} if "weekend" in words else days)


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
