"""The one reader of time words: "in an hour", "at quarter to six every weekday", "last night"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from hey_reachy.core.errors import AssistantError
from hey_reachy.words import days
from hey_reachy.words.days import DAY, WEEKDAY
from hey_reachy.words.lengths import length_in
from hey_reachy.words.locale import table
from hey_reachy.words.wording import plain

# Hours from the day's midnight.
PARTS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 30)}
_FILLER = r"\b(?:about|around|like|um|uh|er|say|later|sharp|exactly|single|early)\b"
_SOME_DAYS = rf"(?:{WEEKDAY}s?|(?:week|work) ?days?|weekends?)"
_DAY_LIST = rf"{_SOME_DAYS}(?: (?:and |to |through |thru )?{_SOME_DAYS})*"
_UNITS = r"(?:second|sec|minute|min|hour|hr|day|week|month|year)s?"
REPEAT = re.compile(
    rf"\b(?:on |of )?((?:(?:every|each) (?:other |\d+ weeks on |week on )?{_DAY_LIST}"
    rf"|(?={WEEKDAY}s\b|(?:week|work) ?day|weekends|{WEEKDAY} (?:to|through|thru) {WEEKDAY})"
    rf"{_DAY_LIST}"
    rf"|(?:every|each) (?:other |[\d.]+ |half (?:an )?)?{_UNITS}(?: and a half)?"
    r"|(?:every|each)(?= (?:morning|afternoon|evening|night))"
    rf"|everyday|daily|hourly|weekly|monthly|yearly|annually)"
    rf"(?: (?:except|but|but not)(?: on| for)? {_DAY_LIST})?)\b"
)
_WEEKLY = re.compile(r"\b(?:recurring|repeating|weekly|(?:every|each) (other )?week(?! day))\b")
_END = re.compile(
    rf" (?:and )?((?:until|till|ending) .+|for (?:an?|\d+|half an|(?:a )?half) {_UNITS}\b"
    r"(?: and a half)?)"
)
_LENGTH_LEADS = r"^(?:(?:in|for|after|of|to|from|by|(?:another|an extra|an additional)(?= \d)) )+"
_BACK = r"(?:in )?(?:the last|last(?! (?:week|month|year)$)|(?:the )?(?:past|previous)) (.+)"
_PART = re.compile(
    r"\b(?:(?:in|for|during) the |this |at )?(morning|afternoon|evening|(?:to)?night)'?s?\b"
)
_HALF = re.compile(r"(?:(?<=\d)|\b)([ap]) ?m\b(?! (?:to|till|before|after) (?:\d|noon|mid))")
_LEADS = r"(?:at|for|by|to|of|on|from|starting|until|till|and)"
_NO_HOUR = re.compile(r"(?:a )?(?:half past|quarter (?:past|after|to))")
_CLOCK = re.compile(
    r"(?:(?:a )?(?P<offset>half|quarter|\d\d?)(?: min\w*)? (?P<side>past|after|to|till|before) )?"
    r"(?:(?P<named>(?:12 )?noon|midday|midnight)|(?P<hour>\d\d?)"
    r"(?:(?: oh? (?=\d\b)|[ .]?(?=\d\d\b))(?P<minute>\d\d?))?)(?: o[' ]?clock| hours)?"
)
_DAYS = (("day", days.PAST_DAY), ("span", days.SPAN), ("day", DAY), ("span", days.FAR_SPAN))
# Where a list has lost its "and". But "Monday Friday" may have lost a dash.
_GAP = rf"(?<=[\d ][ap]m) (?=(?:for |at )?\d)|(?<=day) (?={WEEKDAY})(?!(?<=monday )friday)"


class Unclear(Exception):
    """For time words that leave something open. Its text is the question to ask."""


class UnknownTime(AssistantError):
    apology = "Sorry, I didn't understand when."

    def __init__(self, words: str) -> None:
        super().__init__(f"{words[:60]!r} is no time to come. Try: 10 minutes, or 7:30 pm.")


@dataclass(frozen=True)
class TimeWords:
    """The parts of a time, in plain words. One that was not said is empty."""

    length: str = ""
    repeat: str = ""
    span: str = ""
    day: str = ""
    clock: str = ""
    half: str = ""
    """Either "am" or "pm"."""
    part: str = ""
    """Of the day."""
    end: str = ""
    """Of the repeats."""
    back: str = ""
    """Either "the last" or "ago", where the length is counted back from now."""

    def __str__(self) -> str:
        part = self.part if self.part in ("", "tonight") else f"in the {self.part}"
        repeat = "every day" if self.repeat in ("every", "each") else self.repeat
        words = (repeat, self.span, self.day, self.clock and f"at {self.clock}", self.half, part)
        length = f"{self.length} ago" if self.back == "ago" else f"{self.back} {self.length}"
        return length.strip() or " ".join(filter(None, (*words, self.end)))

    @property
    def seconds(self) -> float | None:
        return None if self.back else length_in(self.length.removeprefix("in "))

    @property
    def is_past(self) -> bool:
        return bool(re.search(r"yesterday|last |ago\b|in 1\d{3}", str(self)))

    @property
    def is_a_bare_number(self) -> bool:
        return self.clock.isdigit() and self == TimeWords(clock=self.clock)

    @property
    def names_a_day(self) -> bool:
        return bool(self.day or self.span or self.part == "tonight")

    @property
    def hours(self) -> tuple[int, int] | None:
        """Between which its part of the day lies."""
        return PARTS.get(self.part.removeprefix("to"))

    def at(self, clock: datetime | time) -> "TimeWords":
        return replace(self, clock=f"{clock:%I %M}", half=f"{clock:%p}".lower())

    def minutes_of_day(self) -> list[int]:
        """Two of them, where it could be either half of the day. Past 1,440 is after midnight."""
        if not (clock := _CLOCK.fullmatch(self.clock)):
            return []
        hour, minute = int(clock["hour"] or 12), int(clock["minute"] or 0)
        if hour > 23 or minute > 59 or (clock["hour"] == "0" and not clock["minute"]):
            return []
        if offset := clock["offset"]:
            by = {"half": 30, "quarter": 15}.get(offset) or int(offset)
            minute += by if clock["side"] in ("past", "after") else -by
        is_small_hours = self.part.endswith("night") and hour % 12 < 5
        if clock["named"]:
            hours = [24 if clock["named"] == "midnight" else 12]
        elif hour > 12:
            hours = [hour]
        elif is_small_hours and self.half != "pm":
            hours = [hour % 12 + 24]
        elif self.half:
            hours = [hour % 12 + 12 * (self.half == "pm")]
        elif self.part:
            hours = [hour % 12 + 12 * (self.part != "morning")]
        else:
            hours = [hour] if clock["hour"].startswith("0") else [hour % 12, hour % 12 + 12]
        return [60 * each + minute for each in hours]

    def dates(self, now: datetime, *, is_past: bool = False) -> list[date]:
        is_tonight = self.part == "tonight" and not self.day
        dates = days.dates_for(self.day, self.span, now, is_past=is_past)
        return [each for each in dates if each <= now.date() or not is_tonight]

    def readings(self, now: datetime) -> list[datetime]:
        """The next time that fits, for each half of the day that may be meant."""
        midnights = [datetime.combine(each, time()) for each in self.dates(now)]
        times = ([at + timedelta(minutes=m) for at in midnights] for m in self.minutes_of_day())
        return [min(later) for each in times if (later := [at for at in each if at > now])]

    def amended_by(self, later: "TimeWords") -> "TimeWords":
        """ "7 am tomorrow" and then "7 30" make "tomorrow at 7 30 am"."""
        if self.length and later.is_a_bare_number:
            unit = self.length.split()[-1].removesuffix("s")
            return replace(self, length=f"{later.clock} {unit}s")
        if self.clock and DAY.fullmatch(f"in {later.length}"):  # "in 3 days" keeps the hour
            later = TimeWords(day=f"in {later.length}")
        if self.length or later.length:
            return replace(later, back=later.back or self.back * bool(later.length))
        if _NO_HOUR.fullmatch(later.clock) and (own := _CLOCK.fullmatch(self.clock)):
            hour = own["named"] or own["hour"]
            is_late = later.clock.endswith("to") and int(own["minute"] or 0) >= 30  # 7 30 to 7 45
            clock = f"{hour} 45" if is_late else f"{later.clock} {hour}"
            return replace(self, clock=clock).amended_by(replace(later, clock=""))
        kept = self
        if (later.day or later.span) and (self.is_past or later.is_past):
            kept = replace(kept, day="", span="")
        if later.half or later.part or len(replace(later, half="").minutes_of_day()) == 1:
            is_today = self.part == "tonight" and not self.day
            kept = replace(kept, half="", part="", day="today" if is_today else self.day)
        if later.repeat or (later.day and not re.search(r"(week|month|year|ly)$", self.repeat)):
            kept = replace(kept, repeat="", day="")
        if later.day and self.part == "tonight":
            kept = replace(kept, part=kept.part and "night")
        return replace(kept, **{name: words for name, words in vars(later).items() if words})


@lru_cache(maxsize=4096)  # each part of a request is tried for several types of value
def time_words(text: str) -> TimeWords | None:
    """None unless the whole text is one time, or a part of one."""
    with suppress(ValueError, OverflowError):  # a model may write 2026-03-05T09:00
        if re.match(r"20\d\d-\d\d-\d\d[T ]", text):
            text = f"{datetime.fromisoformat(text).astimezone():%B %d %Y at %I:%M %p}"
    words = _reworded(text)
    return _length(words) or _parts(words)


def _reworded(text: str) -> str:
    words = plain(re.sub(r"(?i)(days?|mon|[ap]\.?m\.?) ?[-\u2013] ?(?=\w)", r"\1 to ", text))
    words = " ".join(re.sub(rf"{_FILLER}|'? time$", "", words).split())
    for pattern, same in table("times")["rewordings"].items():
        words = re.sub(rf"\b(?:{pattern})\b", same, words)
    if weekly := re.fullmatch(rf"(.*?)\b(?:every |each |a )?({_SOME_DAYS}\b.*)", words):
        every = "every other" if any(said := _WEEKLY.findall(words)) else "every"
        if said and not re.search(r"until|till|starting|from|ending|next|other $", weekly[1]):
            words = _WEEKLY.sub("", f"{weekly[1]}{every} {weekly[2]}")  # "weekly at 9 on Monday"
    bare = re.sub(r"recurring|repeating", "", words)
    return " ".join((bare if REPEAT.search(bare) else words).split())


def _length(words: str) -> TimeWords | None:
    if back := re.fullmatch(f"{_BACK}|(.+) ago", words):
        for length in (back[1] or back[2], f"a {back[1]}"):
            if length_in(length) or days.offset_of(length):
                return TimeWords(length=length, back="the last" if back[1] else "ago")
    length = re.sub(r"^((?:in|after) \d\d?)$", r"\1 minutes", words)
    length = re.sub(rf"{_LENGTH_LEADS}| (?:from |starting )?now$", "", length)
    return TimeWords(length=length) if length_in(length) else None


def _parts(words: str) -> TimeWords | None:
    found, words = {}, days.with_numbered_days(days.with_dated_holidays(words))
    if (repeat := REPEAT.search(words)) and (end := _END.search(words, repeat.end())):
        found["end"], words = end[1], words[: end.start()] + words[end.end() :]
    has_a_day = DAY.search(words) or days.PAST_DAY.search(words)
    words = re.sub(r"\bthis (?=morning|afternoon|evening)", "" if has_a_day else "today ", words)
    for name, pattern in (("repeat", REPEAT), *_DAYS, ("part", _PART), ("half", _HALF)):
        if name not in found and (part := pattern.search(words)):
            found[name], words = part[1], f"{words[: part.start()]} {words[part.end() :]}"
    if re.search(r"\bfrom \d+ (?:to|till) |^on \d+(?: \d+)?$", words):
        return None  # two times, or the start of a date
    clock = re.sub(rf"^(?:{_LEADS}\b ?)+|(?<!quarter)(?: {_LEADS})+$", "", " ".join(words.split()))
    clock = re.sub(r"^half (?=\d)", "half past ", clock)
    when = TimeWords(clock=clock, **found)
    is_whole = when.minutes_of_day() or _NO_HOUR.fullmatch(clock) if clock else found
    return replace(when, half=when.half and f"{when.half}m") if is_whole else None


def times_in(text: str) -> Sequence[TimeWords]:
    """Those to come, as in "at 6 and 7 am tomorrow". Each takes from the others what it lacks."""
    if whole := time_words(text):
        return [] if whole.is_past else [whole]
    words = _reworded(text)
    listed = words if re.search(r"\b(?:from|between)\b", words) else re.sub(_GAP, " and ", words)
    pieces = [time_words(piece) for piece in listed.split(" and ")]
    times = [each for each in pieces if each and not (each.length or each.is_past)]
    if len(times) < len(pieces):
        return []

    def completed(own: TimeWords) -> TimeWords:
        for other in reversed(times):
            if not (own.day or own.repeat or own.span):
                own = replace(own, day=other.day, repeat=other.repeat, span=other.span)
            own = replace(own, clock=own.clock or other.clock)
            if own.repeat == other.repeat:
                own = replace(own, end=own.end or other.end)
            if len(own.minutes_of_day()) > 1:
                own = replace(own, half=other.half, part=other.part)
        return own

    return list(dict.fromkeys(map(completed, times)))


def spoken_clock(at: datetime) -> str:
    return f"{at.hour % 12 or 12}:{at:%M} {'AM' if at.hour < 12 else 'PM'}"


def spoken_day(at: date, today: date) -> str:
    near = {0: "today", 1: "tomorrow", -1: "yesterday"}
    return near.get((at - today).days, f"on {at:%A, %B} {at.day}")


def spoken_moment(at: datetime, now: datetime) -> str:
    return f"at {spoken_clock(at)} {spoken_day(at.date(), now.date())}"
