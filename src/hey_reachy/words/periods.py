"""Finds the time words in a question about the past, and gives their span in local time.

Calendar words are worked out on the wall clock and durations in real time, so both stay right on
the days when the clocks change.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta

from hey_reachy.words import days
from hey_reachy.words.lengths import length_in
from hey_reachy.words.locale import phrases
from hey_reachy.words.moments import PARTS, TimeWords, time_words
from hey_reachy.words.wording import plain

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)
STALE_AFTER = timedelta(hours=3)
MOST_TIME_WORDS = 7
_NAMES = "|".join([*days.WEEKDAYS.split(), *days.MONTHS.split()])
_CLOCK_LEAD = r"\b(at|around|since|after|before) "
_OWN_LEAD = rf"(?:the|this|a) |(?:at|in|during) (?:the )?(?:{'|'.join(PARTS)})"

Found = tuple[str, TimeWords]


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    """Just after the span."""
    words: str
    """The words that named it, in plain form."""
    is_moment: bool = False
    """As in "at noon": what is wanted is the last reading before the end."""


class NoSuchPeriod(ValueError):
    pass


def find_period(text: str, now: datetime | None = None) -> Period | None:
    """Raises NoSuchPeriod for a day that does not exist, or that reads two ways."""
    now = (now or datetime.now()).astimezone().replace(tzinfo=None)
    words = days.with_named_months(plain(text))
    if days.has_a_date_in_figures(words):
        raise NoSuchPeriod("say the month by its name")
    if not (found := _between(words, now) or _period(words, now)):
        return None
    if found.start > found.end:
        raise NoSuchPeriod("it begins in the future")
    return replace(found, start=found.start.astimezone(), end=found.end.astimezone())


def time_words_in(words: Sequence[str]) -> str | None:
    """The longest run of plain words that names a day or a time, past or to come."""
    edges = phrases("small_words", "loose_ends").all
    for text in (" ".join(run) for run in _runs(words) if not {run[0], run[-1]} & edges):
        when = not text.isdigit() and time_words(text)
        if text in phrases("time_words") or (when and (when.clock or not when.half)):  # "am I"
            return text
    return None


def spoken_period(period: Period | None) -> str:
    """With a space before it, to follow a noun: " on Monday"."""
    if period is None:
        return ""
    words = re.sub(rf"\b(?:{_NAMES})\b", lambda m: m[0].title(), period.words.replace("'s", ""))
    if re.match(r"(?:the )?(?:past|previous)|the last|last \d|(?:\w+ )?\d{4}$", words):
        return f" in {words.removeprefix('in ')}"
    is_a_day = re.match(r"[A-Z\d]|the (?!day|weekend)", words) and not words.endswith("ago")
    return f" on {words}" if is_a_day else f" {words}"


def _runs(words: Sequence[str]) -> list[Sequence[str]]:
    """The longest first."""
    sizes = range(min(len(words), MOST_TIME_WORDS), 0, -1)
    return [words[at : at + size] for size in sizes for at in range(len(words) - size + 1)]


def _find(text: str, fits: Callable[[str, TimeWords], object]) -> Found | None:
    """It leaves the words that add nothing, such as the "on" of "was it on yesterday"."""
    for run in _runs(text.split()):
        words = " ".join(run)
        if (when := time_words(words)) and fits(words, when):
            rest = run if re.match(_OWN_LEAD, words) else run[1:]
            if not any(when == time_words(" ".join(e)) for e in (rest, run[:-1]) if e != run):
                return words, when
    return None


def _days_in(text: str) -> Found | None:
    def fits(words: str, when: TimeWords) -> object:
        if re.fullmatch(r"\d+\w\w", when.day) and not when.span:  # but not "on the 2nd floor"
            before, _, after = text.partition(words)
            is_led = re.search(r"^$|\b(?:on|since) $", before) or words.startswith("on ")
            is_last = re.match(r"$| (?:between|from|after|before|was|did|at|in|to|and)\b", after)
            return is_led and is_last and not when.clock
        is_other = re.search(r"tomorrow|next|from|^in (?:a|\d+) |the (?:week|month)\b", str(when))
        is_one_run = not (when.clock or when.half or when.repeat or (when.span and when.part))
        return when.back or (when.names_a_day and is_one_run and not is_other)

    led = re.sub(r"^(?!may \w)|\b(?:for|during) |(?<=since )", "in ", text)  # for a month or a year
    return _find(text, fits) or _find(led, fits)


def _clock_at(text: str, part: str = "") -> Found | None:
    """At the start of the text. A bare number may be a reading, as in "was it at 20 today"."""

    def fits(words: str, when: TimeWords) -> object:
        is_an_hour = part and words.isdigit() and int(words) < 13
        is_bare = re.fullmatch(r"[\d.]+", words) and not is_an_hour
        is_a_clock = when == TimeWords(clock=when.clock, half=when.half) and when.minutes_of_day()
        return f"{text} ".startswith(f"{words} ") and is_a_clock and not is_bare

    return _find(" ".join(text.split()[:MOST_TIME_WORDS]), fits)


def _span(when: TimeWords, now: datetime) -> tuple[datetime, datetime]:
    if when.back == "ago" and days.offset_of(when.length):
        when = TimeWords(day=f"{when.length} ago")
    if when.back:  # summer time does not stretch a length
        seconds = length_in(when.length)
        then = datetime.fromtimestamp(now.timestamp() - (seconds or 0))
        then = then if seconds else now - days.offset_of(when.length)
        return (then - STALE_AFTER, then) if when.back == "ago" else (then, now + MINUTE)
    if not (dates := when.dates(now, is_past=True)):
        raise NoSuchPeriod("day is out of range for month")
    count = len(dates) if when.span and not when.day else 1
    start = datetime.combine(dates[0], time())
    first, last = when.hours or (0, 24 * count)
    return start + timedelta(hours=first), start + timedelta(hours=last)


def _period(text: str, now: datetime) -> Period | None:
    words, when = _days_in(text) or ("", TimeWords())
    part = _find(text, lambda _, own: own.part and own == TimeWords(part=own.part))
    if part and not (when.part or when.back or when.span) and re.search(r"(?:the|at) ", part[0]):
        day = when.day or ("yesterday" if part[1].part == "night" else "today")
        words, when = f"{words} {part[0]}".strip(), replace(part[1], day=day)
    start, end = _span(when, now)
    for lead in re.finditer(_CLOCK_LEAD, text):
        if clock := _clock_at(text[lead.end() :], when.part):
            at = _moment(replace(clock[1], part=when.part), start, None if words else now, lead[1])
            spans = {"since": (at, now), "after": (at, max(end, at)), "before": (start, at)}
            start, end = spans.get(lead[1], (at - STALE_AFTER, at + MINUTE))
            return Period(start, end, f"{words} {lead[0]}{clock[0]}".strip(), lead[1] not in spans)
    if re.search(rf"{_CLOCK_LEAD}\d\d? (?:\d\d|[ap] ?m)\b", text):
        raise NoSuchPeriod("there is no such time of day")
    if not words:
        return None
    if since := re.search(rf"\bsince (?:the )?{re.escape(words.removeprefix('in '))}", text):
        return Period(start, datetime.combine(now, time()) + DAY, since[0])
    return Period(start, end, words, when.back == "ago" and end - start < DAY)


def _moment(when: TimeWords, start: datetime, latest: datetime | None, lead: str) -> datetime:
    """On the day of `start`, or else the last one before `latest`."""
    times = [datetime.combine(start, time()) + each * MINUTE for each in when.minutes_of_day()]
    if when.part.endswith("night") or lead == "before":
        return times[0] + DAY * (times[0] < start - DAY / 4)
    if latest:
        return max(at - DAY * (at > latest) for at in times)
    return datetime.combine(start, times[0].time())


def _between(text: str, now: datetime) -> Period | None:
    if not (both := re.search(r"\b(?:between|from) (.+?) (?:and|to|until) (.+)", text)):
        return None
    first, last = _days_in(both[1]), _days_in(both[2])
    if (opens := _clock_at(both[1], "any")) and (closes := _clock_at(both[2])):
        words, when = last or _days_in(text) or ("", TimeWords())
        ends = replace(closes[1], part=when.part).minutes_of_day()
        pairs = ((m, (end - m) % 1440 or 1440) for m in opens[1].minutes_of_day() for end in ends)
        begins, minutes = min(pairs, key=lambda pair: pair[1])
        start = datetime.combine(_span(when, now)[0], time()) + begins % 1440 * MINUTE
        start += DAY * (when.part.endswith("night") and start.hour < 12)
        words = f"{words} between {opens[0]} and {closes[0]}".strip()
        return Period(start, start + minutes * MINUTE, words)
    if not (first and last):
        return None
    edges = [*_span(first[1], now), *_span(last[1], now)]
    words = re.sub(r"\b(from|to) in ", r"\1 ", f"from {first[0]} to {last[0]}")
    return Period(min(edges), max(edges), words)
