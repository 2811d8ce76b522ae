"""Tells which timers some words mean, such as "my 7 o'clock alarm" or "the pasta timer"."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Self

from hey_reachy.core.errors import require_short
from hey_reachy.features.timers.repeats import weekdays_in
from hey_reachy.features.timers.slots import kinds_in, longest_time
from hey_reachy.features.timers.talk import name_of
from hey_reachy.features.timers.timer import MOST_WORDS_CHARS, Timer
from hey_reachy.features.timers.words import words_for
from hey_reachy.language.locale import result_words
from hey_reachy.language.moments import TimeWords
from hey_reachy.language.wording import content_words, plain_words, stems

HOURS = {"morning": range(12), "afternoon": range(12, 18), "evening": range(17, 24)}
NIGHT = (*range(17, 24), *range(5))


@dataclass(frozen=True)
class Naming:
    words: list[str]
    kinds: frozenset[str]
    when: TimeWords
    details: frozenset[str]
    """The stems that are left for a name."""
    now: datetime
    ids: frozenset[str] = frozenset()
    """From a question that was asked. They stand in place of all else but the day."""
    is_for_the_next_ring: bool = False

    @classmethod
    def of(cls, which: str, day: str, now: datetime) -> Self:
        ids = frozenset(e.removeprefix("#") for e in which.split() if which.startswith("#"))
        which = "" if ids else which
        require_short(MOST_WORDS_CHARS, which=which, day=day)
        words = plain_words(f"{which} {day}")
        kept = words_for("around_a_name").removed_from(words)
        start, end, when = longest_time(kept) or (0, 0, TimeWords())
        rest = [*kept[:start], *kept[end:]]
        details = stems(words_for("kinds", "several").removed_from(rest))
        is_next = day == result_words("next_ring")
        return cls(words, kinds_in(words), when, details, now, ids, is_next)

    def __str__(self) -> str:
        parts = (*sorted(self.ids or self.details), *sorted(self.kinds), str(self.when))
        return " ".join(filter(None, parts)) or "any"

    @property
    def means_all(self) -> bool:
        return words_for("several").found_in(self.words) and not self.when.repeat.startswith(
            "every"
        )

    @property
    def dates(self) -> list[date]:
        """Empty where it names no day. "Friday" is the coming one."""
        when = self.when
        if not (when.day or when.span or when.part == "tonight"):
            return []
        dates = when.dates(self.now) if when.day or when.span else [self.now.date()]
        return dates if when.span else dates[:1]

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
        is_first = words_for("the_first").opens(self.words) and not (
            self.when.day or self.when.span
        )
        return found[:1] if is_first else found

    def _fits(self, timer: Timer) -> bool:
        if self.kinds and timer.kind not in self.kinds:
            return False
        name = content_words(name_of(timer))
        if not self.details <= name:
            return False
        is_in_its_words = content_words(str(self.when)) <= content_words(
            f"{timer.label} {timer.reminder}"
        )
        return is_in_its_words or self._is_at_that_time(timer)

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
