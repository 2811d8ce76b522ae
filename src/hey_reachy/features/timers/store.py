"""Timers and reminders, kept in a file until they have rung."""

import time
import uuid
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.storage import Document

MOST_TIMERS = 200
MOST_WORDS_CHARS = 280
YEAR_3000 = 32_503_680_000


class TooManyTimers(AssistantError):
    apology = "Sorry, I have too many timers. Cancel one first."


class Timer(BaseModel):
    id: str = Field(default_factory=lambda: f"t_{uuid.uuid4().hex[:10]}")
    due: float = Field(ge=0, le=YEAR_3000)
    """Seconds since 1970."""
    seconds: float | None = Field(None, ge=0, le=YEAR_3000)
    """Its length, unless it was set for a time of day."""
    label: str = ""
    reminder: str = ""
    """The user's words, such as "to call my mum"."""


class _Stored(BaseModel):
    version: Literal[1] = 1
    timers: list[Timer] = []


class Timers:
    """Any thread may use it."""

    def __init__(self, folder: Path, *, dry_run: bool = False) -> None:
        self._document = Document(folder / "timers.v1.json", _Stored, dry_run=dry_run)
        # Ten minutes stay ten minutes when the clock is set, if this process began them.
        self._steady_ends: dict[str, float] = {}

    def all(self) -> list[Timer]:
        """The next to ring is first."""
        return sorted(self._document.read().timers, key=self.seconds_left)

    def newest(self) -> list[Timer]:
        """The one that was set last, if there is one."""
        return self._document.read().timers[-1:]

    def seconds_left(self, timer: Timer) -> float:
        end = self._steady_ends.get(timer.id)
        return timer.due - time.time() if end is None else end - _steady_clock()

    def add(self, timer: Timer) -> None:
        with self._document.editing() as stored:
            if len(stored.timers) >= MOST_TIMERS:
                raise TooManyTimers(f"{MOST_TIMERS} timers are set, which is the limit.")
            stored.timers.append(timer)
        if timer.seconds is not None:
            self._steady_ends[timer.id] = _steady_clock() + timer.seconds

    def remove(self, *timer_ids: str) -> None:
        with self._document.editing() as stored:
            stored.timers = [timer for timer in stored.timers if timer.id not in timer_ids]
        for timer_id in timer_ids:
            self._steady_ends.pop(timer_id, None)


def _steady_clock() -> float:
    """On Linux only this one goes on while a laptop sleeps."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))
