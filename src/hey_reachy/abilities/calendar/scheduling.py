"""Works out an event's times from words, such as "tomorrow from 12 to 2"."""

import re
from dataclasses import replace
from datetime import datetime, time, timedelta

from hey_reachy.abilities.calendar.events import Event
from hey_reachy.words.days import WEEKDAYS, date_words
from hey_reachy.words.lengths import length_in
from hey_reachy.words.locale import result_words
from hey_reachy.words.moments import TimeWords, Unclear, time_words
from hey_reachy.words.periods import DAY
from hey_reachy.words.repeats import Repeat
from hey_reachy.words.spans import HOUR
from hey_reachy.words.wording import plain

DOUBTFUL_HOURS, MORNING_HOURS = (7, 8), (9, 10, 11)
FREQUENCIES = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}


def start_and_end(words: str) -> tuple[TimeWords, TimeWords | None] | None:
    """Where it has an end, the start takes from that what it lacks."""
    if (whole := time_words(words)) and not whole.end:
        return whole, None
    said = plain(words)
    for cut in re.finditer(r" (to|until|till|through|and|for) ", said):
        first = time_words(re.sub(r"\b(from|between)\b", "", said[: cut.start()]))
        if first and (last := time_words(said[cut.end() :])) and not (first.repeat and last.day):
            lacks_its_month = re.fullmatch(r"(the )?\d+\w\w", first.day)
            month = (
                re.sub(r"the|\d+(st|nd|rd|th)?", "", last.day).strip() if lacks_its_month else ""
            )
            first = replace(first, day=first.day or last.day, repeat=first.repeat or last.repeat)
            return (month and time_words(f"{first.day} {month}")) or first, last
    return None


def scheduled(event: Event, words: str, now: datetime) -> Event:
    """That event at those times. With no hour, it lasts all day."""
    if not (times := start_and_end(words)) or times[0].is_past:
        raise Unclear(result_words("event_when"))
    (first, last), rule = times, ""
    days = first.dates(now)
    if first.repeat:
        repeat = Repeat.of_words(first.repeat, now)
        if repeat.unit == "second" or not (first.day or repeat.weekdays or repeat.unit == "day"):
            raise Unclear(result_words("event_which_day"))
        coming = days if first.day else [now.date() + n * DAY for n in range(8)]
        days = [each for each in coming if each.weekday() in (repeat.weekdays or range(7))]
        rule = f"FREQ={FREQUENCIES[repeat.unit]};INTERVAL={repeat.count}"
        if repeat.weekdays:
            rule += ";BYDAY=" + ",".join(WEEKDAYS.split()[n][:2].upper() for n in repeat.weekdays)
    if first.seconds:
        start = now.replace(second=0, microsecond=0) + timedelta(seconds=first.seconds)
        length = HOUR
    elif not days or (first.span and not first.day):
        raise Unclear(result_words("event_which_day"))
    else:
        begin, length = _hours(first, last)
        starts = (datetime.combine(each, time()) + begin for each in days)
        if not (found := next((e for e in starts if e + length * (not first.clock) > now), None)):
            raise Unclear(result_words("event_has_passed"))
        start = found
    end = _end(last, start) if last else start + length
    is_all_day = not (first.clock or first.part or first.seconds)
    return replace(event, start=start, end=end, is_all_day=is_all_day, rule=rule)


def moved(event: Event, words: str, now: datetime) -> Event:
    """It keeps its length, and its day or its hour if the words do not name that."""
    said, length = plain(words), event.end - event.start
    shift = re.fullmatch(r"(?:by )?(.+?)( earlier| later| back)?", said)
    if shift and (seconds := length_in(shift[1])):
        start = event.start + timedelta(seconds=-seconds if shift[2] == " earlier" else seconds)
        return replace(event, start=start, end=start + length)
    if not (times := start_and_end(words)) or times[0].repeat:
        raise Unclear(result_words("event_when"))
    when, own = times[0], event.start
    if not when.day:
        when = replace(when, day=f"{own:%A}".lower() if when.span else date_words(own))
    if not (when.clock or when.part or event.is_all_day):
        when = when.at(own)
    elif len(minutes := when.minutes_of_day()) > 1 and not event.is_all_day:
        from_morning, from_evening = (abs(each - 60 * own.hour) for each in minutes)
        when = replace(when, half="am" if from_morning < from_evening else "pm")
    new = scheduled(event, f"{when} until {times[1]}" if times[1] else str(when), now)
    keeps_its_length = not times[1] and new.is_all_day == event.is_all_day
    return replace(new, end=new.start + length) if keeps_its_length else new


def _hours(first: TimeWords, last: TimeWords | None) -> tuple[timedelta, timedelta]:
    """From midnight to its start, and its usual length."""
    if not (minutes := first.minutes_of_day()):
        begin, end = first.hours or (0, 24)
        return begin * HOUR, (end - begin) * HOUR
    if minutes[1:] and last and len(ends := last.minutes_of_day()) == 1:
        minutes = [max((each for each in minutes if each < ends[0]), default=minutes[1])]
    if minutes[1:] and minutes[0] // 60 in DOUBTFUL_HOURS:
        raise Unclear(result_words("event_which_half"))
    return timedelta(minutes=minutes[0] if minutes[0] // 60 in MORNING_HOURS else minutes[-1]), HOUR


def _end(last: TimeWords, start: datetime) -> datetime:
    if last.seconds:
        return start + timedelta(seconds=last.seconds)
    readings = replace(last, repeat="").readings(start) or replace(last, day="").readings(start)
    if readings:
        return min(readings)
    if not (days := last.dates(start)):
        raise Unclear(result_words("event_which_day"))
    return datetime.combine(days[0], time()) + DAY
