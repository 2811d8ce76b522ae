"""Timers and reminders, kept in a file until they have rung."""

import time
import uuid
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.storage import Document
from hey_reachy.features.timers.repeats import Repeat

MOST_TIMERS = 200
MOST_WORDS_CHARS = 280
YEAR_3000 = 32_503_680_000


class TooManyTimers(AssistantError):
    apology = "Sorry, I have too many timers. Cancel one first."


Kind = Literal["timer", "alarm", "reminder"]


def new_timer_id() -> str:
    return f"t_{uuid.uuid4().hex[:10]}"


class Timer(BaseModel):
    id: str = Field(default_factory=new_timer_id)
    due: float = Field(ge=0, le=YEAR_3000)
    """Seconds since 1970."""
    seconds: float | None = Field(default=None, ge=0, le=YEAR_3000)
    """Its length, unless it was set for a time of day."""
    label: str = ""
    reminder: str = ""
    """The user's words, such as "to call my mum"."""
    kind: Kind = "timer"
    repeat: Repeat | None = None
    paused_seconds: float | None = Field(default=None, ge=0, le=YEAR_3000)
    """What is left of it, while it is paused."""

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(self.due)

    def rings_on(self, day: date) -> datetime | None:
        if self.repeat and day > self.at.date():
            ring = self.repeat.after(datetime.combine(day - timedelta(days=1), datetime.max.time()))
            return ring if ring and ring.date() == day else None
        return self.at if day == self.at.date() else None

    def changed(self, **changes: Any) -> "Timer":
        return self.model_copy(update=changes)

    def following(self, moment: datetime) -> list["Timer"]:
        """Itself at its next ring, if it has one."""
        ring = self.repeat and self.repeat.after(moment)
        return [self.changed(due=ring.timestamp())] if ring else []


class _Stored(BaseModel):
    version: Literal[2] = 2
    timers: list[Timer] = []


class _FirstFormat(BaseModel):
    """Its timers have no kind, and never repeat."""

    version: Literal[1] = 1
    timers: list[Timer] = []


class Timers:
    """Any thread may use it."""

    def __init__(self, folder: Path, *, dry_run: bool = False) -> None:
        self._document = Document(folder / "timers.v2.json", _Stored, dry_run=dry_run)
        self._earlier = Document(folder / "timers.v1.json", _FirstFormat, dry_run=dry_run)
        self._dry_run = dry_run
        # Ten minutes stay ten minutes when the clock is set, if this process began them.
        self._steady_ends: dict[tuple[str, float], float] = {}

    def all(self) -> list[Timer]:
        """The next to ring is first."""
        return sorted(self.as_set(), key=self.seconds_left)

    def as_set(self) -> list[Timer]:
        """The one that was set last is last."""
        if not (earlier := list(map(_with_its_kind, self._earlier.read().timers))):
            return self._document.read().timers
        with self._document.editing() as stored:
            known = {timer.id for timer in stored.timers}
            stored.timers += [timer for timer in earlier if timer.id not in known]
        if not self._dry_run:  # only now, so that a kill loses none
            self._earlier.file.unlink(missing_ok=True)
        return stored.timers

    def seconds_left(self, timer: Timer) -> float:
        if timer.paused_seconds is not None:
            return timer.paused_seconds
        end = self._steady_ends.get((timer.id, timer.due))
        return timer.due - time.time() if end is None else end - _steady_clock()

    def replace(self, old: Sequence[Timer], new: Sequence[Timer]) -> None:
        """In one write. Either may be empty."""
        self.as_set()
        gone = {timer.id for timer in (*old, *new)}
        with self._document.editing() as stored:
            stored.timers = [*(each for each in stored.timers if each.id not in gone), *new]
            if len(stored.timers) > MOST_TIMERS and len(new) > len(old):
                raise TooManyTimers(f"{MOST_TIMERS} timers are set, which is the limit.")
        ends = {key: end for key, end in tuple(self._steady_ends.items()) if key[0] not in gone}
        for timer in (each for each in new if each.seconds):
            ends[timer.id, timer.due] = _steady_clock() + timer.due - time.time()
        self._steady_ends = ends


def _with_its_kind(timer: Timer) -> Timer:
    kind = "reminder" if timer.reminder else "alarm" if timer.seconds is None else "timer"
    return timer.changed(kind=kind)


def _steady_clock() -> float:
    """On Linux only this one goes on while a laptop sleeps."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))
