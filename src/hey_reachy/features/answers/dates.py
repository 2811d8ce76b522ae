"""Reads a date, or the name of a holiday."""

import re
from datetime import date

from dateutil.easter import easter

from hey_reachy.language.days import MONTHS, with_numbered_days
from hey_reachy.language.locale import Phrases, skill_table

YEARS_AROUND = 8  # which holds a 29 February on each side


def date_in(words: str, today: date, *, is_past: bool = False) -> date | None:
    """Of plain words. With no year, it is the next such day, or else the last."""
    words = re.sub(r"\b(1[1-9]|20) (\d\d)$", r"\1\2", with_numbered_days(words))  # "19 69"
    year = re.search(r"(?: in| of)? ([12]\d{3})$", words)
    day = words[: year.start()] if year else words
    holidays = skill_table("answers")["holidays"].items()
    day = next((when for when, names in holidays if day in Phrases(names)), day)
    around = range(today.year - YEARS_AROUND, today.year + YEARS_AROUND + 1)
    dates = [found for each in ([int(year[1])] if year else around) if (found := _in(day, each))]
    if year:
        return next(iter(dates), None)
    if is_past:
        return max((each for each in dates if each <= today), default=None)
    return min((each for each in dates if each >= today), default=None)


def _in(day: str, year: int) -> date | None:
    if day == "easter":
        return easter(year)
    months = MONTHS.split()
    words = [word for word in day.split() if word not in ("the", "of")]
    numbers = [
        found[1] for word in words if (found := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)?", word))
    ]
    names = [word for word in words if word in months]
    if (len(words), len(numbers), len(names)) != (2, 1, 1):
        return None
    try:
        return date(year, months.index(names[0]) + 1, int(numbers[0]))
    except ValueError:  # that month has no such day
        return None
