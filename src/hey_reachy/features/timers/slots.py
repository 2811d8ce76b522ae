"""The types of value in a sentence about a timer. Each takes a text in plain form."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from hey_reachy.features.timers.words import words_for
from hey_reachy.language.locale import phrases
from hey_reachy.language.moments import TimeWords, times_in
from hey_reachy.language.wording import number_of

MOST_TIME_WORDS = 14
WAKING_HOURS = range(4, 12)
NAP_ENDS_AT, LONGEST_NAP = 18, timedelta(hours=3)


def length(text: str) -> str | None:
    is_a_length = any(each.seconds for each in _times(text)) and not text.endswith(" later")
    return text if is_a_length else None


def minutes(text: str) -> str | None:
    """For a timer, a bare number counts in minutes. For an alarm it is an hour."""
    return length(text if number_of(text) is None else f"{text} minutes")


def clock(text: str) -> str | None:
    """A time of day, for which a bare number will do."""
    times = _times(text)
    return text if times and not times[0].length else None


def waking(text: str) -> str | None:
    """Nobody asks to be woken at seven in the evening without saying so."""
    if not (times := times_in(text)):
        return None
    now = datetime.now()
    if len(readings := times[-1].readings(now)) < 2 or times[-1].end:
        return text
    morning, evening = readings
    is_a_nap = evening.hour < NAP_ENDS_AT and evening - now < LONGEST_NAP and not times[-1].repeat
    return f"{text} in the morning" if morning.hour in WAKING_HOURS and not is_a_nap else text


def kind(text: str) -> str | None:
    return text if text in words_for("kinds") else None


def kinds_in(words: Sequence[str]) -> frozenset[str]:
    named = (re.sub(r"'?s$", "", word) for word in words if kind(word))
    return frozenset("timer" if each == "countdown" else each for each in named)


def longest_time(words: Sequence[str]) -> tuple[int, int, TimeWords] | None:
    """Where it starts and ends, and its parts."""
    for size in range(min(len(words), MOST_TIME_WORDS), 0, -1):
        for start in range(len(words) - size + 1):
            if times := _times(" ".join(words[start : start + size])):
                return start, start + size, times[0]
    return None


def _times(text: str) -> Sequence[TimeWords]:
    words = text.split()
    # A filler that ends it, as in "at five about the tea", belongs to the other words.
    is_loose = not words or words[-1] in phrases("loose_ends", "time_openers", "bare_joins", "of")
    return [] if is_loose or words[0] in phrases("bare_joins") else times_in(text)
