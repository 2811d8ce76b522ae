"""Reads a date, or the name of a holiday."""

import re
from datetime import date, datetime, time

from hey_reachy.language.days import with_named_months
from hey_reachy.language.moments import TimeWords, time_words


def date_in(words: str, today: date, *, is_past: bool = False) -> date | None:
    """Of plain words. With no year, it is the next such day, or else the last."""
    words = re.sub(r"(?: in| of)? (1\d|20) ?(\d\d)$", r" in \1\2", with_named_months(words))
    when = time_words(f"on {words}")
    if not (when and when.day and when == TimeWords(day=when.day, span=when.span)):
        return None
    return next(iter(when.dates(datetime.combine(today, time(12)), is_past=is_past)), None)
