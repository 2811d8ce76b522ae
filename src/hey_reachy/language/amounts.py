"""Numbers, counts and angles, as people say them. All take words in plain form."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from hey_reachy.language.fractions import fraction_of
from hey_reachy.language.locale import Phrases, phrases, table
from hey_reachy.language.wording import number_of

SLIGHT_SHARE = 0.4
FURTHEST_DEGREES = {"head": 65, "body": 160}
WIDEST_USUAL_HEAD_DEGREES = 45


@dataclass(frozen=True)
class Amount:
    value: float
    before: str
    unit: str
    """The words on each side of it."""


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
            found.append(Amount(value, before, unit))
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


def has_angle(words: Sequence[str]) -> bool:
    return degrees_in(words) is not None or phrases("slightly", "fully").found_in(words)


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
