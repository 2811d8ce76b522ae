"""Tells which timers some words mean, such as "my 7 o'clock alarm" or "the pasta timer".

Each reader of a value takes a text in plain form.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Self

from hey_reachy.abilities.timers.talk import name_of
from hey_reachy.abilities.timers.timer import MOST_WORDS_CHARS, Timer, words_for
from hey_reachy.core.errors import require_short
from hey_reachy.words.days import WEEKDAYS
from hey_reachy.words.locale import phrases, result_words
from hey_reachy.words.moments import TimeWords, times_in
from hey_reachy.words.repeats import weekdays_in
from hey_reachy.words.wording import content_words, number_of, plain_words, stems

MOST_TIME_WORDS = 14
WAKING_HOURS = range(4, 12)
NAP_ENDS_AT, LONGEST_NAP = 18, timedelta(hours=3)
HOURS = {"morning": range(12), "afternoon": range(12, 18), "evening": range(17, 24)}
NIGHT = (*range(17, 24), *range(5))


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


def _kinds_in(words: Sequence[str]) -> frozenset[str]:
    named = (re.sub(r"'?s$", "", word) for word in words if kind(word))
    return frozenset("timer" if each == "countdown" else each for each in named)


def _longest_time(words: Sequence[str]) -> tuple[int, int, TimeWords]:
    """Where it starts and ends, and its parts."""
    for size in range(min(len(words), MOST_TIME_WORDS), 0, -1):
        for start in range(len(words) - size + 1):
            if times := _times(" ".join(words[start : start + size])):
                return start, start + size, times[0]
    return 0, 0, TimeWords()


def _times(text: str) -> Sequence[TimeWords]:
    words = text.split()
    # A filler that ends it, as in "at five about the tea", belongs to the other words.
    is_loose = not words or words[-1] in phrases("loose_ends", "time_openers", "bare_joins", "of")
    return [] if is_loose or words[0] in phrases("bare_joins") else times_in(text)


@dataclass(frozen=True)
class Naming:
    words: list[str]
    kinds: frozenset[str]
    when: TimeWords
    details: frozenset[str]
    """The stems that are left for a name."""
    now: datetime
    ids: frozenset[str]
    """From a question that was asked. They stand in place of all else but the day."""
    is_for_the_next_ring: bool

    @classmethod
    def of(cls, which: str, day: str) -> Self:
        ids = frozenset(e.removeprefix("#") for e in which.split() if which.startswith("#"))
        which = "" if ids else which
        require_short(MOST_WORDS_CHARS, which=which, day=day)
        words = plain_words(f"{which} {day}")
        kept = words_for("around_a_name").removed_from(words)
        start, end, when = _longest_time(kept)
        rest = [*kept[:start], *kept[end:]]
        details = stems(words_for("kinds", "several").removed_from(rest))
        is_next = day == result_words("next_ring")
        return cls(words, _kinds_in(words), when, details, datetime.now(), ids, is_next)

    def __str__(self) -> str:
        parts = (*sorted(self.ids or self.details), *sorted(self.kinds), str(self.when))
        return " ".join(filter(None, parts)) or "any"

    @property
    def means_all(self) -> bool:
        is_a_repeat = self.when.repeat.startswith("every")
        return words_for("several").found_in(self.words) and not is_a_repeat

    @property
    def dates(self) -> list[date]:
        """Empty where it names no day. "Friday" is the coming one."""
        when = self.when
        if not when.names_a_day:
            return []
        dates = when.dates(self.now) if when.day or when.span else [self.now.date()]
        return dates if when.span else dates[:1]

    def from_tomorrow(self) -> Self:
        """On a Friday whose rings are over, "Friday" is the next one."""
        is_a_weekday = self.when.day in WEEKDAYS.split() and not self.when.span
        tomorrow = datetime.combine(self.now + timedelta(days=1), datetime.min.time())
        return replace(self, now=tomorrow) if is_a_weekday else self

    @property
    def day(self) -> str:
        """Words for the same dates."""
        if self.is_for_the_next_ring:
            return result_words("next_ring")
        return f"{self.when.span} {self.when.day}".strip() or "today" * bool(self.dates)

    def among(
        self, timers: Sequence[Timer], as_set: Sequence[Timer], last_said: Sequence[Timer] = ()
    ) -> list[Timer]:
        """The next to ring is first in `timers`, and the newest is last in `as_set`."""
        if self.ids:
            return [each for each in timers if each.id in self.ids]
        found = list(filter(self._fits, timers))
        if words_for("the_last").opens(self.words):
            return [each for each in (*as_set, *last_said) if each in found][-1:]
        if words_for("it").opens(self.words):  # it is all that were just named, so it may ask which
            return [each for each in found if each in last_said] or found
        if words_for("the_first").opens(self.words) and not (self.when.day or self.when.span):
            return found[:1]
        return found

    def _fits(self, timer: Timer) -> bool:
        if self.kinds and ("timer" if timer.calls else timer.kind) not in self.kinds:
            return False
        if not self.details <= content_words(name_of(timer)):
            return False
        its_words = content_words(f"{timer.label} {timer.reminder}")
        return content_words(str(self.when)) <= its_words or self._is_at_that_time(timer)

    def _is_at_that_time(self, timer: Timer) -> bool:
        when, at = self.when, timer.at
        if timer.kind == "timer" and when.is_a_bare_number:
            return timer.seconds == 60 * int(when.clock)
        if when.length:
            return when.seconds == timer.seconds
        if when.repeat:
            days = (timer.repeat.weekdays or range(7)) if timer.repeat else ()
            if not (days and {*weekdays_in(when.repeat)} <= {*days}):
                return False
        minutes = [each % 1440 for each in when.minutes_of_day()]
        return (
            (not minutes or 60 * at.hour + at.minute in minutes)
            and (not when.part or at.hour in HOURS.get(when.part, NIGHT))
            and (not self.dates or any(map(timer.rings_on, self.dates)))
        )
