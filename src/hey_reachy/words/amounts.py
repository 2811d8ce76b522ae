"""Numbers, fractions, counts and angles, as people say them. All take words in plain form."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import pairwise

from hey_reachy.words.locale import Phrases, phrases, table
from hey_reachy.words.wording import number_of

SLIGHT_SHARE = 0.4
FURTHEST_DEGREES = {"head": 65, "body": 160}
WIDEST_USUAL_HEAD_DEGREES = 45


@cache
def _denominators() -> dict[str, int]:
    names: dict[str, str] = table("words")["denominators"]
    return {name: int(number) for number, each in names.items() for name in Phrases(each).all}


def fraction_of(text: str) -> float | None:
    return None if (exact := exact_fraction_of(text)) is None else float(exact)


def exact_fraction_of(text: str) -> Fraction | None:
    """For plain words that are a fraction and no more. It is None for one over zero."""
    part = r"(\d{1,15}(?:\.\d+)?)"
    form = rf"(-)?(?:{part} (?:and )?)??(?:{part}/{part}|(?:(?:an?|{part}) )?([a-z]+))"
    if not (found := re.fullmatch(form, text)):
        return None
    minus, whole, above, below, count, name = found.groups()
    if not (denominator := Fraction(below or _denominators().get(name, 0))):
        return None
    value = Fraction(whole or 0) + Fraction(above or count or 1) / denominator
    return -value if minus else value


def shares_in(words: Sequence[str]) -> list[float]:
    """The fractions under one, such as "a third" or "3/4"."""
    counted = (" ".join(pair) for pair in pairwise(words))
    found = map(fraction_of, [*counted, *(word for word in words if "/" in word)])
    return [share for share in found if share and 0 < share < 1]


@dataclass(frozen=True)
class Amount:
    value: float
    unit: str
    """The word after it."""


def amounts_in(words: Sequence[str]) -> list[Amount]:
    named: dict[str, float] = table("words")["amounts"]
    names, found, index = Phrases(",".join(named)), [], 0
    while index < len(words):
        length = names.length_at(words, index) or 1
        said, before = " ".join(words[index : index + length]), "".join(words[index - 1 : index])
        value = named.get(said, number_of(said))
        pair = " ".join(words[index : index + 2])
        is_counted = said == "1" or (said.isdigit() and pair.endswith("s"))  # not "twenty fifth"
        if is_counted and (fraction := fraction_of(pair)):
            value, length, said = fraction, 2, pair
        if value is not None and (half := phrases("and_a_half").length_at(words, index + length)):
            value, length = value + 0.5, length + half
        index += length
        unit = "".join(words[index : index + 1])
        is_pronoun = said == "1" and (before in phrases("pointers") or unit in phrases("of"))
        if value is not None and not is_pronoun:
            found.append(Amount(value, unit))
    return found


def count_of(text: str) -> int | None:
    """For a text that is a count and no more, such as "3" or "a few"."""
    value = table("words")["amounts"].get(text, number_of(text))
    return value if isinstance(value, int) and 0 <= value < 1000 else None


def times_of(text: str) -> int | None:
    """For a text such as "twice" or "3 times"."""
    count = " ".join(phrases("times").before_trailing(text.split()))
    return count_of(count) if count != text or text in phrases("multiples") else None


def repeats_in(words: Sequence[str]) -> int:
    """The largest "so many times" in it."""
    parts = (words[start : start + size] for start in range(len(words)) for size in (1, 2, 3, 4))
    return max((times_of(" ".join(part)) or 1 for part in parts), default=1)


def is_angle(text: str) -> bool:
    number = " ".join(phrases("degrees").before_trailing(text.split()))
    return number_of(number) is not None or text in phrases("slightly", "fully")


def angle_in(words: Sequence[str], usual: float) -> float:
    """In the direction of `usual`, unless it is a negative number. Tools clamp what is too far."""
    if (degrees := degrees_in(words)) is not None:
        angle = degrees if degrees < 0 else math.copysign(degrees, usual)
    elif phrases("slightly").found_in(words):
        angle = round(SLIGHT_SHARE * usual)
    elif phrases("fully").found_in(words):
        part = "body" if abs(usual) > WIDEST_USUAL_HEAD_DEGREES else "head"
        angle = math.copysign(FURTHEST_DEGREES[part], usual)
    else:
        angle = usual
    return int(angle) if angle == int(angle) else angle


def degrees_in(words: Sequence[str]) -> float | None:
    turns: dict[str, float] = table("words")["turns"]
    if named := next((name for name in turns if Phrases(name).found_in(words)), None):
        return turns[named]
    numbers = amounts_in(phrases("multiples", "vague_counts").removed_from(words))
    found = [each for each in numbers if each.unit in phrases("degrees")] or [
        each for each in numbers if each.value != 1 and each.unit not in phrases("times", "seconds")
    ]
    return found[-1].value if found else None
