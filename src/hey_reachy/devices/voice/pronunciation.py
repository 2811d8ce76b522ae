"""The one step before the voice. It spells out what a synthesiser would read wrongly.

Plain numbers stay digits, which Piper and espeak-ng read well.
"""

import calendar
import re
from collections.abc import Callable, Iterable
from functools import cache

from hey_reachy.words.locale import Phrases, table
from hey_reachy.words.number_words import ordinal, year
from hey_reachy.words.prose import without_symbols

Found = re.Match[str]
Rules = list[tuple[str, str | Callable[[Found], str]]]

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
ALONE, ENDS = r"(?<![\w.,:/-])", r"(?![\w/]|[.,:-]\d)"  # not as a part of a longer number
YEAR = r"(?:1[1-9]|20)\d\d"
ROMAN_VALUES = {"I": 1, "V": 5, "X": 10}
SMALLEST_PARTS = (*range(2, 11), 16, 32, 100)


def pronounce(text: str) -> str:
    """Empty when there is nothing to say."""
    text = without_symbols(re.sub(r"\bhttps?://", "", text))
    for pattern, spelling in _rules():
        text = re.sub(pattern, spelling, text)
    return " ".join(text.split())


@cache
def _rules() -> Rules:
    """In their order: a date is no range, and a range's unit follows its last number."""
    return [*_names(), *_dates(), *_amounts(), *_years(), *_signs()]


def _names() -> Rules:
    short, domains = table("speech")["abbreviations"], _any_of(_words("domains"))
    numeral = r"(?=[IVX])(X{0,3}(?:IX|IV|V?I{0,3}))\b(?![-\w]|'[^s])"
    return [
        (rf"\b[\w.@-]+\.(?:{domains})\b(?:/[\w/.-]*\w)?", _address),
        (r"\b\d{1,3}(?:\.\d{1,3}){3}\b", _address),
        (rf"{ALONE}(\d{{3}})-(\d{{4}}){ENDS}", lambda phone: " ".join(f"{phone[1]},{phone[2]}")),
        (rf"(?<![\w.])({_any_of(short)})", lambda found: short[found[1]]),
        (r"(?<=[a-z] )St\.(?= [A-Z])|^St\.", "Saint"),
        (r"\bSt\.", "Street"),
        (rf"\b(?:([A-Z][a-z]+) )?([A-Z][a-z]+) {numeral}", _roman),
        (r"(?i)\breachy", "Reechy"),  # or they would say "Reeky"
    ]


def _dates() -> Rules:
    month, day = _any_of(calendar.month_name[1:]), r"([12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
    return [
        (rf"{ALONE}({YEAR})-(0[1-9]|1[0-2])-{day}(?:T|\b)", _iso_date),
        (rf"\b({month}) {day}{ENDS}", lambda found: f"{found[1]} {ordinal(int(found[2]))}"),
        (
            rf"{ALONE}(?:the )?{day}(?: of)? ({month})\b",
            lambda found: f"the {ordinal(int(found[1]))} of {found[2]}",
        ),
    ]


def _amounts() -> Rules:
    signs, units = (_any_of(table("speech")[name]) for name in ("money", "units"))
    first, last = rf"(?:{signs})?{NUMBER}|\d\d?:\d\d", rf"(?:{signs})?\d[\d.,:]*(?![\d.,:-]*-\d)"
    scales = _any_of(_words("scales"))
    return [
        (rf"{ALONE}({first})-(?={last})", r"\1 to "),
        (rf"(?<![\w.)])-(?=(?:{signs})?\.?\d)", "minus "),
        (rf"{ALONE}([1-9]|[01]\d|2[0-3]):([0-5]\d)(?::\d\d)?( ?[AaPp]\.?[Mm]\b)?", _clock),
        (rf"({signs})({NUMBER})(?: ({scales}))?", lambda found: _money(*found.groups())),
        (rf"({NUMBER}) ?({signs})", lambda found: _money(found[2], found[1], None)),
        (rf"{ALONE}(\d+ )?(\d+)/(\d+){ENDS}", _fraction),
        (rf"(?<![\w.])({NUMBER}|(?<=a )half|quarters?) ?({units})(?![\w/'])", _amount),
    ]


def _years() -> Rules:
    leads = _any_of([*_words("before_a_year"), *calendar.month_name[1:]])
    lead, is_a_count = rf"(?i:{leads}|\w+(?:st|nd|rd|th),)", r" (?:\w{3,}s|percent)\b"
    return [
        (rf"\b{lead} {YEAR}(?: (?:to|and) {YEAR})?{ENDS}(?!{is_a_count})", _each_year),
        (rf"\b({YEAR[:-2]}0)s\b", lambda found: re.sub("y$", "ie", year(int(found[1]))) + "s"),
    ]


def _signs() -> Rules:
    return [
        (r"(?<=\d)\.(\d+)", lambda decimals: " point " + " ".join(decimals[1])),
        (r"(?<=[a-z])\.(?=[a-z]{2})|(?<=\d)/(?=\d)", " "),  # as in sensor.kitchen
        ("&", " and "),
        ("<", " less than "),
        (">", " more than "),
    ]


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def _words(name: str) -> frozenset[str]:
    return Phrases(table("speech")[name]).all


def _address(found: Found) -> str:
    return found[0].replace(".", " dot ").replace("@", " at ").replace("/", " slash ")


def _iso_date(found: Found) -> str:
    return f"{calendar.month_name[int(found[2])]} {found[3]}, {found[1]} "


def _each_year(found: Found) -> str:
    return re.sub(rf"\b{YEAR}\b", lambda each: year(int(each[0])), found[0])


def _clock(found: Found) -> str:
    hour, minute, half = int(found[1]), int(found[2]), (found[3] or "").strip()[:1].upper()
    if hour > 12 or hour == 0:
        hour, half = hour % 12 or 12, "P" if hour else "A"
    minutes = f"oh {minute}" if 0 < minute < 10 else minute or ("" if half else "o'clock")
    return f"{hour} {minutes} {half and half + 'M'}".rstrip()


def _money(sign: str, amount: str, scale: str | None) -> str:
    one, several, one_part, parts = table("speech")["money"][sign]
    whole, _, rest = amount.partition(".")
    if scale or len(rest) > 2:
        return f"{amount} {scale or ''} {several}"
    small = int(rest.ljust(2, "0"))
    said = [f"{whole} {one if whole == '1' else several}"] if whole != "0" or not small else []
    return " and ".join(said + [f"{small} {one_part if small == 1 else parts}"] * bool(small))


def _fraction(found: Found) -> str:
    before, count, size = found[1] or "", int(found[2]), int(found[3])
    if not (0 < count < size and size in SMALLEST_PARTS):
        return f"{before}{count} {'out of ' if count <= size else ''}{size}"
    part = ordinal(size).removeprefix("one ")
    one, several = table("speech")["fractions"].get(str(size), [part, f"{part}s"])
    share = f"{'an' if one[0] == 'e' else 'a'} {one}" if count == 1 else f"{count} {several}"
    return f"{before}{before and 'and '}{share}"


def _amount(found: Found) -> str:
    one, several = table("speech")["units"][found[2]]
    is_several = found[1][0].isdigit() or " and a " in found.string[: found.start()][-8:]
    return f"{found[1]} {several if is_several and found[1] != '1' else one}"


def _roman(found: Found) -> str:
    title, name, numeral = (found[1] or "").lower(), found[2].lower(), found[3]
    is_counted, is_royal = name in _words("numbered"), title in _words("titles")
    if len(numeral) < 2 and not (numeral and (is_counted or is_royal)):
        return found[0]
    values = [ROMAN_VALUES[letter] for letter in numeral]
    number = sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
    said = str(number) if is_counted else f"the {ordinal(number)}"
    return found[0].removesuffix(numeral) + said
