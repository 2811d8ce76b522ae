"""Lengths of time, as people say them: "ninety seconds", "an hour and a half"."""

import re

from hey_reachy.words.amounts import fraction_of
from hey_reachy.words.wording import listed

LONGEST_SECONDS = 366 * 86_400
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

_IN_FIGURES = re.compile(r"(?<!\S)((?:\d+ )?\d/\d)(?: of)?(?: an?)?(?= )")
_PART = re.compile(
    rf"(?:and )?(?:(\d{{1,3}}(?:\.\d{{1,6}})?|\d{{4,6}}(?= ?[sm]))( and a half)?"
    rf"|({'|'.join(_AMOUNTS)}))(?: more)? ?(?<=[\d ])({_UNIT})(?![a-z])"
    r"(?: and a (half|quarter)\b)? ?"
)


def length_in(words: str) -> float | None:
    """In seconds, of plain words such as "an hour and a half"."""
    seconds, position, unit_seconds = 0.0, 0, 0
    words = _IN_FIGURES.sub(lambda found: f"{fraction_of(found[1]) or 0:.6f}", words)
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


def spoken_length(seconds: float, *, plural: bool = True) -> str:
    parts, left = [], round(seconds)
    for unit in ("day", "hour", "minute", "second"):
        count, left = divmod(left, _UNIT_SECONDS[unit[0]])
        if count:
            parts.append(f"{count} {unit}{'s' if plural and count > 1 else ''}")
    return listed(parts) if plural else " ".join(parts)
