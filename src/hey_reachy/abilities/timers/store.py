"""The file of timers. What the disk will not take is kept in memory until it will."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from hey_reachy.abilities.timers.timer import Clock, Timer, new_timer_id
from hey_reachy.core.errors import AssistantError, Notice
from hey_reachy.core.storage import Document, StorageUnavailable

MOST_TIMERS = 200


class TooManyTimers(AssistantError):
    apology = "Sorry, I have too many timers. Cancel one first."


class Ring(BaseModel):
    id: str = Field(default_factory=new_timer_id)
    timer: Timer
    """With the `due` of this ring."""
    is_missed: bool = False


class Stored(BaseModel):
    version: Literal[2] = 2
    timers: list[Timer] = []
    ringing: list[Ring] = []
    past: list[Timer] = []
    """Those that are over by the wall clock. They come back if that turns out to be wrong."""


class _FirstFormat(BaseModel):
    """Its timers have no kind, and never repeat."""

    version: Literal[1] = 1
    timers: list[Timer] = []


class Timers:
    """Any thread may use it."""

    def __init__(self, folder: Path, clock: Clock, *, dry_run: bool = False) -> None:
        self.clock = clock
        self.is_unsaved = False
        self._document = Document(folder / "timers.v2.json", Stored, dry_run=dry_run)
        self._earlier = Document(folder / "timers.v1.json", _FirstFormat, dry_run=dry_run)
        self._dry_run = dry_run
        self._latest: Stored | None = None
        self._changing = threading.RLock()
        self._notice = Notice()

    def all(self) -> list[Timer]:
        """The next to ring is first."""
        return sorted(self.as_set(), key=self.seconds_left)

    def as_set(self) -> list[Timer]:
        """The one that was set last is last."""
        return [each.as_of_now(self.clock) for each in self.stored().timers]

    def seconds_left(self, timer: Timer) -> float:
        if timer.paused_seconds is not None:
            return timer.paused_seconds
        return timer.as_of_now(self.clock).due - self.clock.wall()

    def replace(self, old: Sequence[Timer], new: Sequence[Timer]) -> None:
        """In one write. Either may be empty. If the disk fails, it raises and nothing changes."""
        gone = {timer.id for timer in (*old, *new)}
        held = [e.held_steady(self.clock) if e.is_a_length and not e.steady else e for e in new]

        def work(stored: Stored) -> None:
            stored.timers = [*(each for each in stored.timers if each.id not in gone), *held]
            stored.past = [each for each in stored.past if each.id not in gone]
            if len(stored.timers) > MOST_TIMERS and len(new) > len(old):
                raise TooManyTimers(f"{MOST_TIMERS} timers are set, which is the limit.")

        self.stored()
        self._write(work)

    def stored(self) -> Stored:
        """Not to be changed. While the file cannot be read, it is as it last was."""
        with self._changing:
            try:
                if not (self._latest and self.is_unsaved):
                    self._latest = self._with_earlier_format() or self._document.read()
            except StorageUnavailable as error:
                if not self._latest:
                    raise
                self._notice.warn(f"{error} The timers that are known still ring.")
            return self._latest

    def note(self, work: Callable[[Stored], None]) -> None:
        """For what a ring changes, which holds even if the disk fails. It may run `work` twice."""
        with self._changing:
            try:
                self._write(work)
                self._notice.clear()
            except StorageUnavailable as error:
                work(unsaved := self.stored().model_copy(deep=True))
                self._latest, self.is_unsaved = unsaved, True
                self._notice.warn(f"{error} The timers still ring.")

    def _write(self, work: Callable[[Stored], None]) -> None:
        with self._changing:
            with self._document.editing() as stored:
                if self._latest and self.is_unsaved:
                    vars(stored).update(vars(self._latest.model_copy(deep=True)))
                work(stored)
            self._latest, self.is_unsaved = stored, False

    def _with_earlier_format(self) -> Stored | None:
        if not (earlier := list(map(_with_its_kind, self._earlier.read().timers))):
            return None
        with self._document.editing() as stored:
            known = {timer.id for timer in stored.timers}
            stored.timers += [timer for timer in earlier if timer.id not in known]
        if not self._dry_run:  # only now, so that a kill loses none
            self._earlier.file.unlink(missing_ok=True)
        return stored


def _with_its_kind(timer: Timer) -> Timer:
    kind = "reminder" if timer.reminder else "alarm" if timer.seconds is None else "timer"
    return timer.changed(kind=kind)
