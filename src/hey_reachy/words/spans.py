"""The stretch of time to come that some words mean, such as "this afternoon" or "next week"."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from hey_reachy.words.lengths import spoken_length
from hey_reachy.words.locale import reply
from hey_reachy.words.moments import TimeWords, UnknownTime, spoken_day, spoken_moment, time_words
from hey_reachy.words.wording import plain_words

HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Span:
    start: datetime
    end: datetime
    words: str


def span_of(words: str, now: datetime) -> Span:
    """It leaves out what has passed of it, unless all has."""
    if not (when := time_words(words.removesuffix("'s"))) or when.repeat or when.back:
        raise UnknownTime(words)
    if when.seconds:
        then, length = now + timedelta(seconds=when.seconds), spoken_length(when.seconds)
        if plain_words(words)[0] == "in" and "next" not in plain_words(words):
            return Span(then, then + HOUR, spoken_moment(then, now))
        return Span(now, then, reply("in_the_next", length=length))
    if when.part == "night" and when.is_past and not {"last", "yesterday"} & {*plain_words(words)}:
        when = TimeWords(part="tonight")  # "overnight"
    if when.clock and (readings := when.readings(now - HOUR)):
        return Span(at := min(readings), at + HOUR, spoken_moment(at, now))
    return _days(when if when.day or when.span else replace(when, day="today"), now)


def _days(when: TimeWords, now: datetime) -> Span:
    if not (dates := when.dates(now)):
        raise UnknownTime(str(when))
    count, part = len(dates) if when.span and not when.day else 1, when.part.removeprefix("to")
    first, last = when.hours if when.hours and count == 1 else (0, 24 * count)
    midnight = datetime.combine(dates[0], datetime.min.time())
    day = spoken_day(dates[0], now.date())
    if count > 1:
        day = reply("until_day", first=day.removeprefix("on "), last=f"{dates[-1]:%A}")
    elif part:
        near = day if day == "tomorrow" else f"on {dates[0]:%A}"
        day = reply(f"{part}_today" if day == "today" else "part_of_day", day=near, part=part)
    start, end = midnight + first * HOUR, midnight + last * HOUR
    return Span(max(start, now) if end > now else start, end, day)
