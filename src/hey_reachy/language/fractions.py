"""Fractions, as people say and write them: "two thirds", "3 and a half", "1 1/2"."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise

from hey_reachy.language.locale import Phrases, table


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
