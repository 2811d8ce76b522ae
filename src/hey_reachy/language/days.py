"""Days to come, as people say them: "next Tuesday", "the third of May", "a week from today"."""

import re
from datetime import date, datetime, timedelta
from functools import cache

from dateutil.relativedelta import relativedelta

from hey_reachy.language.number_words import ordinal
from hey_reachy.language.wording import plain

NIGHT_ENDS_AT = 4  # before this hour, people have not slept yet, and "tomorrow" is the coming day
DAYS_AHEAD = 367
LAST_DAY = 31
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
MONTHS = "january february march april may june july august september october november december"
WEEKDAY, _MONTH = (f"(?:{names.replace(' ', '|')})" for names in (WEEKDAYS, MONTHS))
_NTH = r"\d\d?(?:st|nd|rd|th)"
_NO_CLOCK = r"(?! ?[ap] ?m\b| o'?clock)"
_DATE = (
    rf"(?:(?:{_MONTH} (?:the )?(?:{_NTH}|\d\d?{_NO_CLOCK})|(?:{_NTH}|\d\d?) (?:of )?{_MONTH})"
    rf"(?: 20\d\d)?|{_NTH})"
)
DAY = re.compile(
    r"\b(?:(?:on|this) )?(?:the |coming )?"
    rf"((?:a|\d\d?) (?:days?|weeks?) (?:from|on) (?:today|now|tomorrow|{WEEKDAY})"
    rf"|day after tomorrow|today|tomorrow|(?:next )?{WEEKDAY}(?: (?:the )?{_DATE})?"
    rf"|in (?:a|\d{{1,3}}) (?:day|week|month|year)s?|{_DATE})(?:'s)?\b"
)
SPAN = re.compile(r"\b(?:of |on |at )?((?:next|this|the) (?:weekend|week|month))(?:'s)?\b")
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


def dates_for(day: str, span: str, now: datetime) -> list[date]:
    """Each date that they can mean, the nearest first. They are what DAY and SPAN found."""
    today = now.date()
    waking_day = today - timedelta(days=now.hour < NIGHT_ENDS_AT)
    dates = [today + timedelta(days=ahead) for ahead in range(DAYS_AHEAD)]
    if offset := re.fullmatch(r"(?:in )?(a|\d+) (day|week|month|year)s?(?: \w+ (\w+))?", day):
        start = dates_for(offset[3], "", now)[0] if offset[3] not in (None, "now") else today
        count = 1 if offset[1] == "a" else int(offset[1])
        dates = [start + relativedelta(**{f"{offset[2]}s": count})]  # type: ignore[arg-type]
    elif day == "today":
        dates = [today]
    elif day == "tomorrow":
        dates = sorted({waking_day + timedelta(days=1), dates[1]})
    elif day == "day after tomorrow":
        dates = [waking_day + timedelta(days=2)]
    elif day:
        # On a Monday, nobody calls tomorrow "next Tuesday".
        dates = [each for each in dates[2 * day.startswith("next") :] if _is_named(each, day)]
    elif not span:
        dates = sorted({waking_day, *dates[:2]})
    return [each for each in dates if not span or _is_within(each, span, today)]


def _is_named(at: date, day: str) -> bool:
    """Every part that is named must fit, so "Friday the 13th" is no other day."""
    words, numbers = day.split(), [int(each) for each in re.findall(r"\d+", day)]
    names = {*words} & {*WEEKDAYS.split(), *MONTHS.split()}
    own = {WEEKDAYS.split()[at.weekday()], MONTHS.split()[at.month - 1]}
    return names <= own and numbers == [at.day, at.year][: len(numbers)]


def _is_within(at: date, span: str, today: date) -> bool:
    ahead = span.startswith("next")
    if span.endswith("month"):
        return (at.year - today.year) * 12 + at.month - today.month == ahead
    weeks = ((at - today).days + today.weekday()) // 7
    return weeks == ahead and (span.endswith("week") or at.weekday() >= 5)
