"""Turns time words into a span of the machine's local time.

Calendar words are worked out on the wall clock and durations in real time, so both stay right on
the days when the clocks change.
"""

import calendar
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from hey_reachy.language.days import has_a_date_in_figures, with_named_months
from hey_reachy.language.locale import phrases
from hey_reachy.language.moments import time_words
from hey_reachy.language.wording import plain

_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTHS = "january february march april may june july august september october november december"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_MINUTES = {"minute": 1, "min": 1, "hour": 60, "day": 1440, "week": 10_080, "fortnight": 20_160}
_MINUTES |= {"month": 30 * 1440, "year": 365 * 1440}
_AMOUNTS = {"a": 1, "an": 1, "couple": 2, "few": 3, "half": 0.5}
# Hours from the day's midnight.
_PARTS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 30)}

_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS.split())
_NTH = (
    rf"\d{{1,2}}(?:st|nd|rd|th)?(?! (?:degrees?|percent))"
    rf"|(?:[23]0 )?(?:{_ORDINALS.replace(' ', '|')})|thirtieth"
)
_YEAR = r"(?: (?P<year>(?:19|20)\d\d))?"
_DURATION = (
    r"(?:(?P<amount>\d+(?:\.\d+)?|(?:a )?couple(?: of)?|(?:a )?few|half(?: an?)?|an?) )?"
    rf"(?P<unit>{'|'.join(_MINUTES)})s?"
)
_CLOCK = r"\d{1,2}(?: [0-5]\d)? ?(?:[ap] ?m|o'clock)|\d{1,2} [0-5]\d|noon|midday|midnight"
DAY = timedelta(days=1)
MOST_TIME_WORDS = 6

Span = tuple[datetime, datetime]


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
    now = (now or datetime.now()).astimezone()
    words = with_named_months(plain(text))
    if has_a_date_in_figures(words):
        raise NoSuchPeriod("say the month by its name")
    try:
        return _Finder(now).period(words)
    except OverflowError as error:
        raise NoSuchPeriod("that is too long ago") from error


def time_words_in(words: Sequence[str]) -> str | None:
    """The longest run of plain words that names a day or a time, past or to come."""
    for size in range(min(len(words), MOST_TIME_WORDS), 0, -1):
        for run in (words[at : at + size] for at in range(len(words) - size + 1)):
            is_trim = not {run[0], run[-1]} & phrases("small_words", "loose_ends").all
            text = " ".join(run)
            if (
                is_trim
                and not text.isdigit()
                and (text in phrases("time_words") or _is_a_time(text))
            ):
                return text
    return None


def spoken_period(period: Period | None) -> str:
    """With a space before it, to follow a noun: " on Monday"."""
    if period is None:
        return ""
    names = "|".join([*_WEEKDAYS, *_MONTHS.split()])
    words = re.sub(
        rf"\b(?:{names})\b", lambda name: name[0].title(), period.words.replace("'s", "")
    )
    if re.match(r"(?:the )?(?:past|previous)|the last|last \d|(?:\w+ )?\d{4}$", words):
        return f" in {words.removeprefix('in ')}"
    is_a_day = re.match(r"[A-Z\d]|the (?!day|weekend)", words) and not words.endswith("ago")
    return f" on {words}" if is_a_day else f" {words}"


class _Finder:
    def __init__(self, now: datetime) -> None:
        self._now = now
        self._wall = now.replace(tzinfo=None)
        self._today = datetime.combine(now.date(), datetime.min.time())

    def period(self, text: str) -> Period | None:
        if (both := re.search(r"\b(?:between|from) (.+?) (?:and|to|until) (.+)", text)) and (
            period := self._between(both)
        ):
            return period
        found = self._days(text)
        (start, end), words = found or ((self._today, self._today + DAY), "")
        is_moment = bool(re.search(r"(?:hour|minute)s? ago", words))
        rest = text.replace(words, "#") if words else text
        part = re.search(rf"\b(?:(?:this|in the|during the|at) )?({'|'.join(_PARTS)})\b", rest)
        if part and end - start == DAY and (words or " " in part[0]):
            start, end = (start + timedelta(hours=hour) for hour in _PARTS[part[1]])
            words = f"{words} {part[0]}".strip()
        if clock := re.search(rf"\b(at|around|since|after|before) ({_CLOCK})\b", text):
            moment = self._at(clock[2], start, named_day=bool(words) or clock[1] == "before")
            spans = {
                "since": (moment, self._wall),
                "after": (moment, max(end, moment)),
                "before": (start, moment),
            }
            is_moment = clock[1] not in spans
            start, end = spans.get(
                clock[1], (moment - timedelta(hours=3), moment + timedelta(minutes=1))
            )
            words = f"{words} {clock[0]}".strip()
        elif words and re.search(rf"\bsince (?:the )?{re.escape(words)}", text):
            end, words, is_moment = self._today + DAY, f"since {words}", False
        if start.astimezone() > end.astimezone():
            raise NoSuchPeriod("it begins in the future")
        return Period(start.astimezone(), end.astimezone(), words, is_moment) if words else None

    def _between(self, found: re.Match[str]) -> Period | None:
        first, last = self._days(found[1]), self._days(found[2])
        clocks = [re.match(rf"(?:{_CLOCK})\b", part) for part in found.groups()]
        if clocks[0] and clocks[1]:
            (day, _), words = last or self._days(found.string) or ((self._today, None), "")
            start, end = (
                self._at(clock[0], day, named_day=True) for clock in (clocks[0], clocks[1])
            )
            words = f"{words} between {clocks[0][0]} and {clocks[1][0]}".strip()
            return Period(
                start.astimezone(), (end if end > start else end + DAY).astimezone(), words
            )
        if first and last:
            start, end = min(first[0][0], last[0][0]), max(first[0][1], last[0][1])
            return Period(start.astimezone(), end.astimezone(), f"from {first[1]} to {last[1]}")
        return None

    def _at(self, clock: str, start: datetime, *, named_day: bool) -> datetime:
        hour, minute = [*map(int, re.findall(r"\d+", clock)), 0, 0][:2]
        if clock in ("noon", "midday"):
            hour = 12
        elif half := re.search(r"([ap]) ?m$", clock):
            hour = hour % 12 + 12 * (half[1] == "p")
        if hour > 23 or minute > 59:
            raise NoSuchPeriod("there is no such time of day")
        moment = start.replace(hour=hour, minute=minute, second=0, microsecond=0, tzinfo=None)
        if moment.hour < start.hour:  # "last night at 2 am", or "this evening at 7 o'clock"
            return moment + (DAY if start.hour >= 18 and hour <= 6 else DAY / 2)
        return moment - DAY if moment > self._wall and not named_day else moment

    def _days(self, text: str) -> tuple[Span, str] | None:
        today = self._today
        monday = today - today.weekday() * DAY
        rules: dict[str, Callable[[re.Match[str]], Span]] = {
            rf"(?:the )?(?P<day>{_NTH})(?: of)? (?P<month>{_MONTH}){_YEAR}": self._date,
            rf"(?P<month>{_MONTH}) (?:the )?(?P<day>{_NTH}){_YEAR}": self._date,
            r"on the (?P<day>\d{1,2}(?:st|nd|rd|th))": self._date,
            r"(?:(?:in|since|during|for|last) |^|(?=\w+ (?:19"
            rf"|20)\d\d))(?P<month>{_MONTH})(?<!^may){_YEAR}": self._month,
            r"(?:in |^)(?P<year>(?:19|20)\d\d)": lambda m: _year(int(m["year"])),
            r"(?:the )?day before yesterday": lambda _: (today - 2 * DAY, today - DAY),
            r"last night|overnight|(?:during|in) the night": lambda _: (
                today - DAY / 4,
                today + DAY / 4,
            ),
            rf"(?:last |this )?(?P<day>{'|'.join(_WEEKDAYS)})(?:'s)?": self._weekday,
            r"yesterday(?:'s)?": lambda _: (today - DAY, today),
            r"(?<!the )last week(?:'s)?": lambda _: (monday - 7 * DAY, monday),
            r"(?<!the )last month(?:'s)?": lambda _: _month_of(today.replace(day=1) - DAY),
            r"(?<!the )last year(?:'s)?": lambda _: _year(today.year - 1),
            rf"(?:the )?(?:last|past|previous) {_DURATION}": self._until_now,
            rf"{_DURATION} ago": self._ago,
            r"(?:last|this|the) weekend": self._weekend,
            r"this week(?:'s)?": lambda _: (monday, monday + 7 * DAY),
            r"this month(?:'s)?": lambda _: _month_of(today),
            r"this year(?:'s)?": lambda _: _year(today.year),
            r"tonight": lambda _: (today + 0.75 * DAY, today + 1.25 * DAY),
            r"today(?:'s)?|all day": lambda _: (today, today + DAY),
        }
        for pattern, span_of in rules.items():
            if found := re.search(rf"\b(?:{pattern})\b", text):
                return span_of(found), found[0].removeprefix("since ")
        return None

    def _date(self, found: re.Match[str]) -> Span:
        """With no year, it is the latest such day."""
        parts, today = found.groupdict(), self._today
        ordinals = {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
        day = sum(ordinals.get(word) or int(word.rstrip("stndrh")) for word in parts["day"].split())
        if "month" not in parts:
            latest = today if day <= today.day else today.replace(day=1) - DAY
            year, month = latest.year, latest.month
        else:
            month = _month_number(parts["month"])
            year = int(parts["year"] or today.year - ((month, day) > (today.month, today.day)))
        if not 1 <= day <= calendar.monthrange(year, month)[1]:
            raise NoSuchPeriod("day is out of range for month")
        start = datetime(year, month, day)
        return start, start + DAY

    def _month(self, found: re.Match[str]) -> Span:
        month, today = _month_number(found["month"]), self._today
        return _month_of(date(int(found["year"] or today.year - (month > today.month)), month, 1))

    def _weekday(self, found: re.Match[str]) -> Span:
        ago = (self._today.weekday() - _WEEKDAYS.index(found["day"])) % 7
        if "last week" in found.string:
            ago = self._today.weekday() + 7 - _WEEKDAYS.index(found["day"])
        start = self._today - (ago or 7 * found[0].startswith("last")) * DAY
        return start, start + DAY

    def _weekend(self, found: re.Match[str]) -> Span:
        ago = (self._today.weekday() - 5) % 7
        start = self._today - (ago + 7 * (ago < 2 and found[0].startswith("last"))) * DAY
        return start, start + 2 * DAY

    def _until_now(self, found: re.Match[str]) -> Span:
        return self._wall_at(-_duration(found)), self._wall_at(timedelta(minutes=1))

    def _wall_at(self, from_now: timedelta) -> datetime:
        """Summer time does not stretch a length."""
        return datetime.fromtimestamp((self._now + from_now).timestamp())

    def _ago(self, found: re.Match[str]) -> Span:
        ago = _duration(found)
        if ago < DAY:
            return self._wall_at(-ago - timedelta(hours=3)), self._wall_at(-ago)
        return self._today - ago.days * DAY, self._today - (ago.days - 1) * DAY


def _duration(found: re.Match[str]) -> timedelta:
    words = (found["amount"] or "1").split()
    amount = next((_AMOUNTS[w] for w in ("half", "couple", "few", "a", "an") if w in words), None)
    return timedelta(minutes=(amount or float(words[0])) * _MINUTES[found["unit"]])


def _month_number(word: str) -> int:
    return [name[:3] for name in _MONTHS.split()].index(word[:3]) + 1


def _month_of(day: date) -> Span:
    start = datetime(day.year, day.month, 1)
    return start, (start + 32 * DAY).replace(day=1)


def _year(year: int) -> Span:
    return datetime(year, 1, 1), datetime(year + 1, 1, 1)


def _is_a_time(text: str) -> bool:
    """The "am" of "am I late" is none."""
    return bool((when := time_words(text)) and (when.clock or not when.half))
