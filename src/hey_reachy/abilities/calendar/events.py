"""An event, and what every calendar can do with one."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Self

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.words.locale import result_words
from hey_reachy.words.moments import spoken_clock, spoken_day, spoken_moment
from hey_reachy.words.periods import DAY
from hey_reachy.words.prose import without_symbols

MOST_TITLE_CHARS = 120


class CalendarUnavailable(Unavailable):
    apology = "Sorry, I can't reach your calendar right now."


class ReadOnly(AssistantError):
    apology = "Sorry, I can only read that calendar."


class Calendar:
    """Each method may block, and has a deadline."""

    def between(self, start: datetime, end: datetime) -> list["Event"]:
        raise NotImplementedError

    def add(self, event: "Event") -> None:
        raise ReadOnly("That calendar takes no new events.")

    def change(self, old: "Event", new: "Event | None", *, with_its_repeats: bool = False) -> None:
        """None deletes it."""
        raise ReadOnly("That calendar cannot be changed.")


@dataclass(frozen=True)
class Event:
    """Its times are local. One that lasts all day ends at the midnight after its last day."""

    title: str
    start: datetime
    end: datetime
    is_all_day: bool = False
    place: str = ""
    rule: str = field(default="", compare=False)
    """An RRULE, for a new one that repeats."""
    is_repeated: bool = field(default=False, compare=False)
    calendar: Calendar = field(default=Calendar(), compare=False)
    original: Any = field(default=None, compare=False)
    """As its calendar has it."""

    @classmethod
    def of(cls, title: object, start: date, end: date, place: object, **more: Any) -> Self:
        """What a calendar holds is only ever text to say or show."""
        title, place = (
            without_symbols(str(each or "")[:MOST_TITLE_CHARS]) for each in (title, place)
        )
        is_all_day = not isinstance(start, datetime)
        return cls(
            title or result_words("untitled"), _local(start), _local(end), is_all_day, place, **more
        )

    @property
    def id(self) -> str:
        own = hashlib.sha256(repr((self.title, self.start, self.end, self.place)).encode())
        return f"#{self.start:%Y-%m-%d}/{own.hexdigest()[:8]}"

    @property
    def times(self) -> tuple[date, date]:
        """As calendars take them."""
        start, end = (
            (e.date() if self.is_all_day else e.astimezone(UTC)) for e in (self.start, self.end)
        )
        return start, end

    def when(self, *, with_its_day: bool = True) -> str:
        today, last = date.today(), (self.end - timedelta(seconds=1)).date()
        if self.end - self.start > DAY:
            days = (
                spoken_day(each, today).removeprefix("on ") for each in (self.start.date(), last)
            )
            return result_words("from_until", first=next(days), last=next(days))
        if self.is_all_day:
            return spoken_day(self.start.date(), today) if with_its_day else result_words("all_day")
        return (
            spoken_moment(self.start, datetime.now())
            if with_its_day
            else f"at {spoken_clock(self.start)}"
        )

    def __str__(self) -> str:
        return f"{self.title} {self.when()}"


def _local(at: date) -> datetime:
    return (
        at.astimezone().replace(tzinfo=None)
        if isinstance(at, datetime)
        else datetime.combine(at, time())
    )
