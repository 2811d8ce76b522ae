"""How something repeats: by the clock, by the calendar or by the sun."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from itertools import count, takewhile
from typing import Literal, Self

from astral import Observer, sun
from dateutil import rrule
from pydantic import BaseModel, Field, NaiveDatetime

from hey_reachy.words.days import WEEKDAYS
from hey_reachy.words.lengths import length_in

Unit = Literal["second", "day", "week", "month", "year"]
WORKING_DAYS, WEEKEND = [0, 1, 2, 3, 4], [5, 6]
_UNITS: dict[Unit, str] = {
    "week": "week",
    "day": "day|daily|^every$|^each$",
    "month": "month",
    "year": "year|annual",
}


class Sun(BaseModel):
    event: Literal["sunrise", "sunset"]
    latitude: float
    longitude: float

    def on(self, day: date, zone: tzinfo | None = None) -> datetime | None:
        """On the clocks of that zone, or else the local ones. None in a polar day or night."""
        zone = zone or datetime.combine(day, time(12)).astimezone().tzinfo
        place = Observer(self.latitude, self.longitude)
        with suppress(ValueError):
            at: datetime = getattr(sun, self.event)(place, day, zone)
            return at.replace(tzinfo=None, second=0, microsecond=0)
        return None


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
    sun: Sun | None = None
    """It gives the time of day, in place of `first`."""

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
        own = self.sun
        return filter(None, (own.on(at.date()) for at in rule)) if own else iter(rule)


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
