"""Days, as people say them: "next Tuesday", "the third of May", "last week", "on Boxing Day"."""

import re
from datetime import date, datetime, timedelta
from functools import cache

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from hey_reachy.words.locale import Phrases, table
from hey_reachy.words.number_words import ordinal
from hey_reachy.words.wording import plain

NIGHT_ENDS_AT = 4  # before this hour, people have not slept yet, and "tomorrow" is the coming day
LAST_DAY = 31
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
MONTHS = "january february march april may june july august september october november december"
WEEKDAY, _MONTH = (f"(?:{names.replace(' ', '|')})" for names in (WEEKDAYS, MONTHS))
_NTH = r"\d\d?(?:st|nd|rd|th)"
_OFFSET = r"(?:a|\d{1,3}) (?:day|week|month|year)s?"
_NO_CLOCK = r"(?! ?[ap] ?m\b| o'?clock)"
_DATE = (
    rf"(?:(?:{_MONTH} (?:the )?(?:{_NTH}|\d\d?{_NO_CLOCK})|(?:{_NTH}|\d\d?) (?:of )?{_MONTH})"
    rf"(?: (?:19|20)\d\d)?|{_NTH})"
)
DAY = re.compile(
    r"\b(?:(?:on|this) )?(?:the |coming )?"
    rf"({_OFFSET} (?:from|on) (?:today|now|tomorrow|{WEEKDAY})"
    rf"|day after tomorrow|today|tomorrow|(?:next )?{WEEKDAY}(?: (?:the )?{_DATE})?"
    rf"|in {_OFFSET}|(?<=on )easter|{_DATE})(?:'s)?\b"
)
SPAN = re.compile(r"\b(?:of |on |at |over )?((?:next|this|the) (?:weekend|week|month))(?:'s)?\b")
PAST_DAY = re.compile(
    rf"\b(?:the )?((?:day before )?yesterday|last {WEEKDAY}|{_OFFSET} ago)(?:'s)?\b"
)
FAR_SPAN = re.compile(
    rf"\b(last (?:weekend|week|month)|(?:last|this|next) year|in [12]\d{{3}}"
    rf"|(?:in|last|next) {_MONTH}(?: 20\d\d)?|{_MONTH} 20\d\d)(?:'s)?\b"
)
# With no year, only the word before it tells a date from a fraction.
_IN_FIGURES = re.compile(
    r"\b(?:20\d\d [01]\d [0-3]\d|\d+([-/.])\d\d?\1\d+"
    r"|(?:^|(?<=\bon )|(?<=\bfor )|(?<=day )|(?<=\bsince )|(?<=\buntil ))\d\d?/\d\d?)(?!\S)"
)
_SHORT_NAMES = {
    **{name[:size]: name for name in WEEKDAYS.split()[:5] for size in (3, 4, 5)},
    **{name[:3]: name for name in MONTHS.split()},
    "sept": "september",
}


@cache
def _days_by_name() -> dict[str, int]:
    return {plain(ordinal(day)): day for day in range(1, 32)}


def with_numbered_days(words: str) -> str:
    """ "The twenty first of May" becomes "the 21st of May". Plain words have "20 first"."""
    words = " ".join(_SHORT_NAMES.get(word, word) for word in words.split())
    words = with_named_months(words)
    if not re.search(rf"{_MONTH}|month|day the |on the ", words):
        return words
    days = _days_by_name()
    named = "|".join(sorted(days, key=len, reverse=True))
    in_a_date = (
        rf"\b((?:on|{_MONTH}|{WEEKDAY}) the |{_MONTH} )({named})\b"
        rf"|\b({named})(?= (?:of )?{_MONTH}| of (?:every|each|next|this|the) month)"
    )
    return re.sub(in_a_date, lambda m: f"{m[1] or ''}{days[m[2] or m[3]]}th", words)


def with_dated_holidays(words: str) -> str:
    """Only where it tells when. In "a present for Christmas", it does not."""
    for day, names in table("times")["holidays"].items():
        name = "|".join(sorted(Phrases(names).all, key=len, reverse=True))
        led = rf"\b(?:(on|by|until|since)(?: next| this)?|next|this) (?:{name})\b(?!'| eve\b)"
        words = re.sub(rf"{led}|\b(?:{name})(?= at | morning)", rf"\1 on {day}", words)
    return words


def with_named_months(words: str) -> str:
    """13/5/27 becomes "may 13 2027"."""
    return _IN_FIGURES.sub(_named_date, words)


def has_a_date_in_figures(words: str) -> bool:
    """After `with_named_months`, it is one that could not be read."""
    return bool(_IN_FIGURES.search(words) or re.search(r"\bon \d\d?[ .]\d\d?\b", words))


def _named_date(found: re.Match[str]) -> str:
    """3/5 stays as it is, since it is in May for some people and in March for others."""
    numbers = [int(each) for each in re.findall(r"\d+", found[0])]
    if numbers[0] > LAST_DAY:
        year, readings = numbers[:1], {tuple(numbers[1:])}
    else:
        year, readings = numbers[2:], {(numbers[0], numbers[1]), (numbers[1], numbers[0])}
    months = dict(enumerate(MONTHS.split(), start=1))
    named = [f"{months[each[0]]} {each[1]}" for each in readings if each[1:] and each[0] in months]
    years = (f"20{each:02}"[-4:] for each in year)
    return " ".join([*named, *years]) if len(named) == 1 else found[0]


def date_words(day: date) -> str:
    """Those that `dates_for` reads as that very day."""
    return f"{day:%B} {day.day} {day.year}".lower()


def offset_of(words: str) -> relativedelta:
    """Of "3 months", by the calendar. Of other words, it is nothing."""
    count, _, unit = words.replace("a ", "1 ").removesuffix("s").partition(" ")
    parts = {f"{unit}s": int(count)} if re.fullmatch(_OFFSET, words) else {}
    return relativedelta(**parts)  # type: ignore[arg-type]


def dates_for(day: str, span: str, now: datetime, *, is_past: bool = False) -> list[date]:
    """Each date that they can mean, the nearest first. Of a span alone, its days in order."""
    today = now.date()
    waking_day = today - timedelta(days=now.hour < NIGHT_ENDS_AT and not is_past)
    near = {"today": 0, "tomorrow": 1, "yesterday": -1, "day before yesterday": -2}
    if year := re.search(r" \d{4}$", day):
        day, span = day[: year.start()], f"in{year[0]}"
    within = _days_of(span, today, is_past) if span else []
    if found := re.fullmatch(rf"(?:in )?({_OFFSET})( ago)?(?: \w+ (\w+))?", day):
        start = dates_for(found[3], "", now)[0] if found[3] not in (None, "now") else today
        dates = [start + offset_of(found[1]) * (-1 if found[2] else 1)]
    elif day in near:
        starts = {today, waking_day if day == "tomorrow" else today}
        dates = sorted(each + timedelta(days=near[day]) for each in starts)
    elif day == "day after tomorrow":
        dates = [waking_day + timedelta(days=2)]
    elif not (day or span):
        dates = sorted({waking_day, today, today + timedelta(days=1)})
    else:
        dates = [each for each in within or _around(today, day, is_past) if _is_named(each, day)]
    dates = [each for each in dates if not span or each in within]
    return [each for each in dates if each >= today or is_past or not span] or dates


def _around(today: date, day: str, is_past: bool) -> list[date]:
    # On a Monday, nobody calls tomorrow "next Tuesday".
    first, step = {"next": (2, 1), "last": (1, -1)}.get(day[:4], (0, -1 if is_past else 1))
    years = 8 if re.fullmatch(r"easter|february\D*29\D*|29\D*february", day) else 1
    return [today + timedelta(days=step * each) for each in range(first, 366 * years + 1)]


def _is_named(at: date, day: str) -> bool:
    """Every part that is named must fit, so "Friday the 13th" is no other day."""
    names = {*day.split()} & {*WEEKDAYS.split(), *MONTHS.split()}
    own = {WEEKDAYS.split()[at.weekday()], MONTHS.split()[at.month - 1]}
    fits = names <= own and all(int(each) == at.day for each in re.findall(r"\d+", day))
    return at == easter(at.year) if day == "easter" else fits


def _days_of(span: str, today: date, is_past: bool) -> list[date]:
    """Of "last week", "the weekend", "in March" or "in 2025"."""
    step, last = {"next": 1, "last": -1}.get(span[:4], 0), span.split()[-1]
    first = date(int(last) if last.isdigit() else today.year, today.month, 1)
    if named := re.search(_MONTH, span):
        ahead = MONTHS.split().index(named[0]) + 1 - today.month
        years = -(ahead > step) if is_past or step < 0 else ahead < step
        unit, step = "month", ahead + 12 * years * (not last.isdigit())
    elif last.startswith("week"):
        first, unit = today - timedelta(days=today.weekday()), "week"
        step = step or -(is_past and last == "weekend" and today.weekday() < 5)
    else:
        first, unit = (first, last) if last == "month" else (first.replace(month=1), "year")
    first, after = (first + offset_of(f"a {unit}") * each for each in (step, step + 1))
    days = [first + timedelta(days=each) for each in range((after - first).days)]
    return days[5:] if last == "weekend" else days
