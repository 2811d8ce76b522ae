"""Converts units and cooking measures."""

from functools import cache
from typing import Any

from hey_reachy.language.locale import Phrases, skill_table


@cache
def _units_by_word() -> dict[str, str]:
    units = skill_table("answers")["units"].items()
    return {word: unit for unit, words in units for word in Phrases(words).all}


def unit_named(words: str) -> str | None:
    """pint's name for a unit in plain words."""
    return _units_by_word().get(words)


def spoken_unit(unit: str, amount: float) -> str:
    one, several, *_ = skill_table("answers")["units"][unit].split(", ")
    return str(one if amount == 1 else several)


def grams_a_millilitre(food: str) -> float | None:
    densities: dict[str, float] = skill_table("answers")["densities"]
    return densities.get(food)


def converted(amount: float, unit: str, to: str, food: str) -> float | None:
    """None where they measure different things. A `food` links a volume to a weight."""
    quantity = _registry().Quantity(amount, unit)
    tries = [quantity]
    if (density := grams_a_millilitre(food)) and not quantity.check("[temperature]"):
        dense = _registry().Quantity(density, "gram / milliliter")
        tries += [quantity * dense, quantity / dense]
    return next((float(each.m_as(to)) for each in tries if each.is_compatible_with(to)), None)


@cache
def _registry() -> Any:
    import pint  # it takes half a second and 15 MB

    return pint.UnitRegistry()
