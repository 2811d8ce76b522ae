"""Times to come, as people say them: "in an hour", "at quarter to six every weekday"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from hey_reachy.language.days import DAY, SPAN, WEEKDAY, dates_for, with_numbered_days
from hey_reachy.language.lengths import length_in
from hey_reachy.language.wording import plain

_FILLER = r"\b(?:about|around|like|um|uh|er|say|later|sharp|exactly|single|early)\b"
_SOME_DAYS = rf"(?:{WEEKDAY}s?|(?:week|work) ?days?|weekends?)"
_DAY_LIST = rf"{_SOME_DAYS}(?: (?:and |to |through |thru )?{_SOME_DAYS})*"
_UNITS = r"(?:second|minute|min|hour|day|week|month|year)s?"
REPEAT = re.compile(
    rf"\b(?:on |of )?((?:(?:every|each) (?:other |\d+ weeks on |week on )?{_DAY_LIST}"
    rf"|(?={WEEKDAY}s\b|(?:week|work) ?day|weekends|{WEEKDAY} (?:to|through|thru) {WEEKDAY})"
    rf"{_DAY_LIST}"
    rf"|(?:every|each) (?:other |[\d.]+ |half (?:an )?)?{_UNITS}(?: and a half)?"
    r"|(?:every|each)(?= (?:morning|afternoon|evening|night))"
    rf"|everyday|daily|hourly|weekly|monthly|yearly|annually)"
    rf"(?: (?:except|but|but not)(?: on| for)? {_DAY_LIST})?)\b"
)
_END = re.compile(rf" (?:and )?((?:until|till|ending) .+|for (?:a|an|\d+) {_UNITS})$")
_PART = re.compile(r"\b(?:(?:in the|this|at) )?(morning|afternoon|evening|(?:to)?night)(?:'?s)?\b")
_HALF = re.compile(r"(?:(?<=\d)|\b)([ap]) ?m\b")
_LEADS = r"(?:at|for|by|to|of|on|from|starting|and)"
_CLOCK = re.compile(
    r"(?:(?:a )?(?P<offset>half|quarter|\d\d?)(?: minutes)? (?P<side>past|after|to|till|before) )?"
    r"(?:(?P<named>(?:12 )?noon|midday|midnight)|(?P<hour>\d\d?)"
    r"(?:(?: oh? (?=\d\b)|[ .]?(?=\d\d\b))(?P<minute>\d\d?))?)(?: o[' ]?clock| hours)?"
)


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

    def __str__(self) -> str:
        part = self.part if self.part in ("", "tonight") else f"in the {self.part}"
        repeat = "every day" if self.repeat in ("every", "each") else self.repeat
        words = (repeat, self.span, self.day, self.clock and f"at {self.clock}", self.half, part)
        return self.length or " ".join(filter(None, (*words, self.end)))

    @property
    def seconds(self) -> float | None:
        return length_in(re.sub(r"^in ", "", self.length))

    @property
    def is_a_bare_number(self) -> bool:
        return self.clock.isdigit() and self == TimeWords(clock=self.clock)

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

    def dates(self, now: datetime) -> list[date]:
        is_tonight = self.part == "tonight" and not self.day
        dates = dates_for(self.day, self.span, now)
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
            return TimeWords(length=f"{later.clock} {unit}s")
        if self.clock and DAY.fullmatch(f"in {later.length}"):  # "in 3 days" keeps the hour
            later = TimeWords(day=f"in {later.length}")
        if self.length or later.length:
            return later
        kept = self
        if later.half or later.part or len(replace(later, half="").minutes_of_day()) == 1:
            is_today = self.part == "tonight" and not self.day
            kept = replace(kept, half="", part="", day="today" if is_today else self.day)
        if later.repeat or (
            later.day and not self.repeat.endswith(("week", "month", "year", "ly"))
        ):
            kept = replace(kept, repeat="", day="")
        if later.day and self.part == "tonight":
            kept = replace(kept, part=kept.part and "night")
        return replace(kept, **{name: words for name, words in vars(later).items() if words})


@lru_cache(maxsize=4096)  # each part of a request is tried for several types of value
def time_words(text: str) -> TimeWords | None:
    """None unless the whole text is one time, or a part of one."""
    with suppress(ValueError, OverflowError):  # a model may write 2026-03-05T09:00
        if re.match(r"20\d\d-\d\d-\d\d[T ]", text):
            at = datetime.fromisoformat(text).astimezone()
            return TimeWords(
                day=f"{at:%B %d %Y}".lower(), clock=f"{at:%I %M}", half=f"{at:%p}".lower()
            )
    words = plain(text)
    words = " ".join(re.sub(rf"{_FILLER}| from now$|'? time$", "", words).split())
    length = re.sub(r"^((?:in|after) \d\d?)$", r"\1 minutes", words)
    length = re.sub(r"^(?:(?:in|for|after|of|to|from) )+", "", length)
    if length_in(length):
        return TimeWords(length=length)
    found, words = {}, with_numbered_days(words)
    patterns = {"repeat": REPEAT, "span": SPAN, "day": DAY, "part": _PART, "half": _HALF}
    if REPEAT.search(words) and (end := _END.search(words)):
        found["end"], words = end[1], words[: end.start()]
    words = re.sub(
        r"\bthis (?=morning|afternoon|evening)", "" if DAY.search(words) else "today ", words
    )
    for name, pattern in patterns.items():
        if part := pattern.search(words):
            found[name], words = part[1], f"{words[: part.start()]} {words[part.end() :]}"
    if re.fullmatch(r" *on \d+( \d+)? *", words) and not found:  # the start of a date
        return None
    clock = re.sub(rf"^(?:{_LEADS}\b ?)+|(?: {_LEADS})+$", "", " ".join(words.split()))
    clock = re.sub(r"^half (?=\d)", "half past ", clock)
    when = TimeWords(
        clock=clock, **found | {"half": found["half"] + "m" if "half" in found else ""}
    )
    return when if (when.minutes_of_day() if clock else found) else None


def times_in(text: str) -> Sequence[TimeWords]:
    """One or more, as in "at 6 and 7 am tomorrow". Each takes from the others what it lacks."""
    if whole := time_words(text):
        return [whole]
    pieces = [time_words(piece) for piece in plain(text).split(" and ")]
    times = [each for each in pieces if each and not each.length]
    if len(times) < len(pieces):
        return []

    def completed(own: TimeWords) -> TimeWords:
        for other in reversed(times):
            if not (own.day or own.repeat or own.span):
                own = replace(own, day=other.day, repeat=other.repeat, span=other.span)
            if not own.clock:
                own = replace(own, clock=other.clock)
            if len(own.minutes_of_day()) > 1:
                own = replace(own, half=other.half, part=other.part)
        return own

    return list(map(completed, times))


def spoken_clock(at: datetime) -> str:
    return f"{at.hour % 12 or 12}:{at:%M} {'AM' if at.hour < 12 else 'PM'}"


def spoken_day(at: date, today: date) -> str:
    near = {0: "today", 1: "tomorrow", -1: "yesterday"}
    return near.get((at - today).days, f"on {at:%A, %B} {at.day}")


def spoken_moment(at: datetime, now: datetime) -> str:
    return f"at {spoken_clock(at)} {spoken_day(at.date(), now.date())}"
