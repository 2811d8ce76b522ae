"""Times to come, as people say them: "an hour and a half", "at quarter to six tomorrow"."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cache

from hey_reachy.language.locale import phrases
from hey_reachy.language.number_words import ordinal
from hey_reachy.language.wording import listed, plain

LONGEST_SECONDS = 366 * 86_400
NIGHT_ENDS_AT = 4  # before this hour, people have not slept yet, and "tomorrow" is the coming day
_UNIT_SECONDS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}
_UNIT = r"(?:weeks?|days?|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)"
_AMOUNTS = {
    r"3 quarters(?: of)?(?: an?)?": 0.75,
    r"(?:an? )?quarter(?: of)?(?: an?)?": 0.25,
    r"(?:an? )?half(?: an?)?": 0.5,
    r"a couple(?: of)?": 2,
    r"a few": 3,
    r"an?|another": 1,
}
_PART = re.compile(
    rf"(?:and )?(?:(\d{{1,3}}(?:\.\d{{1,3}})?|\d{{4,6}}(?= ?[sm]))( and a half)?"
    rf"|({'|'.join(_AMOUNTS)}))(?: more)? ?(?<=[\d ])({_UNIT})(?![a-z])"
    r"(?: and a (half|quarter)\b)? ?"
)
_FILLER = r"(?:about|around|like|um|uh|er|say|later)"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
MONTHS = "january february march april may june july august september october november december"
_MONTH = MONTHS.replace(" ", "|")
_DAY = re.compile(
    r"\b(?:(?:on|this) )?(?:the )?"
    rf"(day after tomorrow|today|tomorrow|(?:next )?(?:{_WEEKDAYS.replace(' ', '|')})"
    r"|in \d{1,3} days"
    rf"|(?:{_MONTH}) (?:the )?\d\d?(?:st|nd|rd|th)?"
    rf"|\d\d?(?:st|nd|rd|th)(?: (?:of )?(?:{_MONTH}))?)\b"
)
_PART_OF_DAY = re.compile(r"\b(?:(?:in the|this|at) )?(morning|afternoon|evening|(?:to)?night)\b")
_USUAL_HOURS = {"morning": 8, "afternoon": 15, "evening": 19, "night": 20, "tonight": 20, "": 9}
_CLOCK = re.compile(
    r"(?:(?:a )?(?P<offset>half|quarter|\d\d?)(?: minutes)? (?P<side>past|after|to|till|before) )?"
    r"(?:(?P<named>(?:12 )?noon|midday|midnight)|(?P<hour>\d\d?)"
    r"(?:(?: oh? |[ .]|(?=\d\d ?[ap])|(?<=\d\d)(?=\d\d))(?P<minute>\d\d?))?)"
    r"(?: o'?clock| hours)?(?: ?(?P<half>[ap]) ?m)?"
)


@dataclass(frozen=True)
class Moment:
    at: datetime
    seconds: float | None = None
    """Where it was said as a length of time."""


def moment_in(text: str, now: datetime) -> Moment | None:
    """None unless the whole text is one."""
    with suppress(ValueError, OverflowError):  # a model may write 2026-03-05T09:00
        if re.match(r"20\d\d-\d\d-\d\d[T ]", text):
            at = datetime.fromisoformat(text).astimezone().replace(tzinfo=None)
            return Moment(at) if at > now else None
    words = plain(re.sub(r"(?<![\w.])\.(?=\d)", "0.", text.replace("1/2", "half")))
    words = " ".join(re.sub(rf"\b{_FILLER}\b| from now$|'? time$", "", words).split())
    length = re.sub(r"^((?:in|after) \d\d?)$", r"\1 minutes", words)
    if seconds := moment_length(re.sub(r"^(?:(?:in|for|after|of|to|from) )+", "", length)):
        return Moment(now + timedelta(seconds=seconds), seconds)
    found = _time_of_day(with_numbered_days(words), now)
    return Moment(found) if found else None


def moment_length(words: str) -> float | None:
    """In seconds, of plain words such as "an hour and a half"."""
    seconds, position, unit_seconds = 0.0, 0, 0
    while part := _PART.match(words, position):
        digits, and_half, in_words, unit, share = part.groups()
        amounts = (value for form, value in _AMOUNTS.items() if re.fullmatch(form, in_words))
        amount = float(digits) if digits else next(amounts)
        amount += 0.5 * bool(and_half) + {"half": 0.5, "quarter": 0.25}.get(share, 0)
        unit_seconds = _UNIT_SECONDS[unit[0]]
        seconds, position = seconds + amount * unit_seconds, part.end()
    if rest := words[position:]:  # as in "a minute thirty"
        if not (re.fullmatch(r"[0-5]?\d", rest) and unit_seconds in (60, 3600)):
            return None
        seconds += int(rest) * unit_seconds / 60
    return seconds if 1 <= seconds <= LONGEST_SECONDS else None


@cache
def _days_by_name() -> dict[str, int]:
    return {plain(ordinal(day)): day for day in range(1, 32)}


def with_numbered_days(words: str) -> str:
    """ "The twenty first of May" becomes "the 21st of May". Plain words have "20 first"."""
    days = _days_by_name()
    named = "|".join(sorted(days, key=len, reverse=True))
    in_a_date = (
        rf"\b((?:on|{_MONTH}) the |(?:{_MONTH}) )({named})\b|\b({named})(?= of (?:{_MONTH}))"
    )
    return re.sub(in_a_date, lambda m: f"{m[1] or ''}{days[m[2] or m[3]]}th", words)


def _time_of_day(words: str, now: datetime) -> datetime | None:
    day, part = ((pattern.search(words) or ["", ""])[1] for pattern in (_DAY, _PART_OF_DAY))
    rest = re.sub(r"\b(?:at|for|by)\b|^to\b", "", _PART_OF_DAY.sub("", _DAY.sub("", words)))
    has_day = day not in ("", "today")
    if rest := " ".join(rest.split()):
        minutes = _minutes_of_day(
            re.sub(r"^half (?=\d)", "half past ", rest), part, has_day=has_day
        )
    else:  # "night" alone may be the end of "good night"
        is_said = has_day or (part and (words != part or part == "tonight"))
        minutes = [60 * _USUAL_HOURS[part]] if is_said else []
    midnight = datetime.combine(now, time())
    times = [
        midnight + timedelta(days=days, minutes=minute)
        for days in _days_ahead(day, now)
        for minute in minutes
    ]
    return min((at for at in times if at > now), default=None)


def _minutes_of_day(words: str, part: str, *, has_day: bool) -> list[int]:
    """Two of them, where it could be either half of the day."""
    if not (clock := _CLOCK.fullmatch(words)):
        return []
    hour, minute = int(clock["hour"] or 12), int(clock["minute"] or 0)
    if hour > 23 or minute > 59:
        return []
    if offset := clock["offset"]:
        by = {"half": 30, "quarter": 15}.get(offset) or int(offset)
        minute += by if clock["side"] in ("past", "after") else -by
    if clock["named"]:
        hours = [24 if clock["named"] == "midnight" else 12]
    elif hour > 12 or hour == 0:
        hours = [hour]
    elif clock["half"]:
        hours = [hour % 12 + 12 * (clock["half"] == "p")]
    elif part.endswith("night") and hour % 12 < 5:
        hours = [hour % 12 + 24]
    elif part:
        hours = [hour % 12 + 12 * (part != "morning")]
    elif clock["hour"].startswith("0"):
        hours = [hour]
    elif has_day:  # "tomorrow at 3" is in the afternoon
        hours = [hour + 12 * (hour < 6)]
    else:
        hours = [hour % 12, hour % 12 + 12]
    return [60 * each + minute for each in hours]


def _days_ahead(day: str, now: datetime) -> list[int]:
    if (weekday := day.removeprefix("next ")) in _WEEKDAYS.split():
        ahead = (_WEEKDAYS.split().index(weekday) - now.weekday()) % 7
        return [ahead, ahead + 7] if weekday == day else [ahead or 7]
    if not (number := re.search(r"\d+", day)):
        first = -1 if now.hour < NIGHT_ENDS_AT else 0  # the day that the speaker is still in
        named = {"today": [0], "tomorrow": [first + 1, 1], "day after tomorrow": [first + 2]}
        return named.get(day, [first, 0, 1])
    if day.startswith("in "):
        return [int(number[0])]
    months = [n for n, name in enumerate(MONTHS.split(), 1) if name in day] or range(1, 13)
    dates = (now + timedelta(days=ahead) for ahead in range(367))
    return [n for n, at in enumerate(dates) if at.day == int(number[0]) and at.month in months]


def amended_time(earlier: list[str], later: list[str]) -> list[str]:
    """Of plain words. "7 am tomorrow" and then "7 30" make "7 30 am tomorrow"."""
    halves, numbers = phrases("halves_of_day"), [word for word in later if word[0].isdigit()]
    places = [at for at, word in enumerate(earlier) if word[0].isdigit()]
    rest = phrases("politeness", "loose_ends").removed_from(
        halves.removed_from([w for w in later if w not in numbers])
    )
    if rest or not places or places[-1] - places[0] >= len(places):
        is_a_day = phrases("time_words").found_in(rest) and not numbers
        return [*phrases("time_words").removed_from(earlier), *later] if is_a_day else later
    first, last = places[0], places[-1] + 1
    if not halves.found_in(later):
        return [*earlier[:first], *(numbers or earlier[first:last]), *earlier[last:]]
    half = later[halves.index_in(later) :]
    return [
        *earlier[:first],
        *(numbers or earlier[first:last]),
        *half,
        *halves.removed_from(earlier[last:]),
    ]


def spoken_length(seconds: float, *, plural: bool = True) -> str:
    parts, left = [], round(seconds)
    for unit in ("day", "hour", "minute", "second"):
        count, left = divmod(left, _UNIT_SECONDS[unit[0]])
        if count:
            parts.append(f"{count} {unit}{'s' if plural and count > 1 else ''}")
    return listed(parts) if plural else " ".join(parts)


def spoken_clock(at: datetime) -> str:
    return f"{at.hour % 12 or 12}:{at:%M} {'AM' if at.hour < 12 else 'PM'}"


def spoken_moment(at: datetime, now: datetime) -> str:
    day = {0: " today", 1: " tomorrow", -1: " yesterday"}.get((at.date() - now.date()).days)
    date = f" on {calendar.day_name[at.weekday()]}, {at:%B} {at.day}"
    return f"at {spoken_clock(at)}{date if day is None else day}"
