"""An event, and what every calendar can do with one."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Self

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.words.locale import result_words
from hey_reachy.words.moments import spoken_clock, spoken_day
from hey_reachy.words.periods import DAY
from hey_reachy.words.prose import without_symbols

MOST_TITLE_CHARS = 120


class CalendarUnavailable(Unavailable):
    apology = "Sorry, I can't reach your calendar right now."


class ReadOnly(AssistantError):
    apology = "Sorry, I can only read that calendar."


class Calendar:
    """Where an event is kept. Each method of a calendar may block, and has a deadline."""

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
    def of(cls, title: object, start: date, end: date, place: object) -> Self:
        """What a calendar holds is only ever text to say or show."""
        name, is_all_day = _text(title) or result_words("untitled"), not isinstance(start, datetime)
        return cls(name, _local(start), _local(end), is_all_day, _text(place))

    @property
    def id(self) -> str:
        own = hashlib.sha256(repr((self.title, self.start, self.end, self.place)).encode())
        return f"#{self.start:%Y-%m-%d}/{own.hexdigest()[:8]}"

    @property
    def times(self) -> tuple[date, date]:
        """As calendars take them."""
        if self.is_all_day:
            return self.start.date(), self.end.date()
        return self.start.astimezone(UTC), self.end.astimezone(UTC)

    def when(self, *, with_its_day: bool = True) -> str:
        day = spoken_day(self.start.date(), date.today())
        if self.end - self.start > DAY:
            last = spoken_day((self.end - timedelta(seconds=1)).date(), date.today())
            first, last = day.removeprefix("on "), last.removeprefix("on ")
            return result_words("from_until", first=first, last=last)
        if self.is_all_day:
            return day if with_its_day else result_words("all_day")
        clock = f"at {spoken_clock(self.start)}"
        return f"{clock} {day}" if with_its_day else clock

    def __str__(self) -> str:
        return f"{self.title} {self.when()}"


def _text(given: object) -> str:
    return without_symbols(str(given or "")[:MOST_TITLE_CHARS])


def _local(at: date) -> datetime:
    if isinstance(at, datetime):
        return at.astimezone().replace(tzinfo=None)
    return datetime.combine(at, time())
