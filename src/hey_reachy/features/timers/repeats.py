"""How an alarm or a reminder repeats. It follows the wall clock, also in summer time."""

import math
import re
from datetime import date, datetime, timedelta
from typing import Literal, Self

from dateutil import rrule
from pydantic import BaseModel, Field, NaiveDatetime

from hey_reachy.language.days import WEEKDAYS
from hey_reachy.language.lengths import length_in

Unit = Literal["second", "day", "week", "month", "year"]
WORKING_DAYS, WEEKEND = [0, 1, 2, 3, 4], [5, 6]
_UNITS: dict[Unit, str] = {
    "week": "week",
    "day": "day|daily|^every$|^each$",
    "month": "month",
    "year": "year|annual",
}


class Repeat(BaseModel):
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
            return cls.model_validate(
                {"unit": "week", "count": count, "weekdays": weekdays, "first": first}
            )
        if unit := next((unit for unit, form in _UNITS.items() if re.search(form, words)), None):
            return cls(unit=unit, count=count, first=first)
        length = re.sub(r"^(every|each) (other )?|ly$", "", words)
        seconds = length_in(length) or length_in(f"{count} {length}") or 1
        return cls(unit="second", count=round(seconds), first=first)

    def after(self, moment: datetime) -> datetime | None:
        """None once it has run out."""
        while (moment := self._next(moment)).date() in self.skipped:
            pass
        return None if self.last and moment > self.last else moment

    def _next(self, moment: datetime) -> datetime:
        if self.unit == "second":
            passed = max(0, math.floor((moment - self.first).total_seconds() / self.count) + 1)
            return self.first + timedelta(seconds=passed * self.count)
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
        following: datetime = rule.after(moment) or datetime.max
        return following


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
