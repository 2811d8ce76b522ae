"""Converts units and cooking measures."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from math import copysign
from typing import Any

from hey_reachy.abilities.answers.sums import amount_of, rounded_figure
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.words.amounts import fraction_of
from hey_reachy.words.locale import Phrases, result_words, skill_table
from hey_reachy.words.wording import plain


@dataclass(frozen=True)
class Measure:
    amount: float
    readings: list[tuple[str, str]]
    """Each is its unit, and the unit that is wanted."""
    food: str
    as_said: dict[str, str]

    def __str__(self) -> str:
        return " or ".join(f"{self.amount:g} {unit} in {to}" for unit, to in self.readings)


@cache
def _units_by_word() -> dict[str, list[str]]:
    units = {unit: Phrases(words).all for unit, words in skill_table("answers")["units"].items()}
    return {
        word: [u for u in units if word in units[u]] for each in units.values() for word in each
    }


def units_named(words: str) -> list[str]:
    """pint's names for a unit in plain words. "Ounces" may be a weight or a volume."""
    return _units_by_word().get(words, [])


def readings(unit: str, to: str) -> list[tuple[str, str]]:
    """The likeliest is first. One that is left out is a temperature scale."""
    sources, targets = (units_named(plain(e)) if e else ["degC", "degF"] for e in (unit, to))
    return sorted(product(sources, targets), key=lambda pair: pair[0] == pair[1])


def quantity_in(words: str) -> tuple[float, str] | None:
    """The amount and the unit's words. "5 foot 10" is 70 inches."""
    said = re.sub(r"(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)", " ", plain(words)).split()
    for start, end in combinations(range(len(said) + 1), 2):
        unit, rest = " ".join(said[start:end]), " ".join(said[end:]).removeprefix("and ")
        if not units_named(unit) or (amount := amount_of(" ".join(said[:start]) or "1")) is None:
            continue
        if (share := fraction_of(rest) if rest else 0) is not None:  # "a cup and a half"
            return amount + copysign(share, amount), unit
        smaller, count = skill_table("answers")["smaller"].get(units_named(unit)[0], ("", 0))
        more = smaller and quantity_in(f"{rest} {smaller}" if amount_of(rest) else rest)
        if more and amount > 0 <= more[0] and units_named(more[1]) == units_named(smaller):
            return amount * count + more[0], smaller
    return None


def _spoken_unit(unit: str, amount: float) -> str:
    one, several, *_ = skill_table("answers")["units"][unit].split(", ")
    return str(one if amount == 1 else several)


def grams_a_millilitre(food: str) -> float | None:
    densities: dict[str, float] = skill_table("answers")["densities"]
    return densities.get(food)


def converted(asked: Measure) -> Result:
    """By the first reading whose units measure one thing. A food links a volume to a weight."""
    for unit, to in asked.readings:
        quantity = _registry().Quantity(asked.amount, unit)
        tries = [quantity]
        if (density := grams_a_millilitre(asked.food)) and not quantity.check("[temperature]"):
            dense = _registry().Quantity(density, "gram / milliliter")
            tries += [quantity * dense, quantity / dense]
        for each in tries:
            if each.is_compatible_with(to):
                return Conversion(amount=asked.amount, unit=unit, value=float(each.m_as(to)), to=to)
    return Sentence(words=result_words("no_conversion", **asked.as_said))


@cache
def _registry() -> Any:
    import pint  # it takes half a second and 15 MB

    return pint.UnitRegistry()


class Conversion(Result):
    amount: float
    unit: str
    value: float
    to: str

    @property
    def text(self) -> str:
        amount = self.amount if abs(self.amount) >= 1 else float(f"{self.amount:.3g}")
        given = f"{amount:g} {_spoken_unit(self.unit, self.amount)}"
        found = f"{rounded_figure(self.value, 2)} {_spoken_unit(self.to, round(self.value, 2))}"
        return result_words("conversion", given=given, found=found)
