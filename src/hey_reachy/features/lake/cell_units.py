"""Reads a column whose numbers each have a unit after them, as a dashboard exports it."""

import logging
import re
from dataclasses import dataclass

from hey_reachy.features.lake.database import Connection, literal

log = logging.getLogger(__name__)

MOST_UNITS = 6
_WITH_UNIT = r"^([+-]?\d(?:[\d.,\pZ]*\d)?)(\pZ?(?:%|°?\pL{1,10}[23²³]?(?:/\pL{1,3}[23²³]?)?|°))$"


@dataclass(frozen=True)
class CellUnit:
    unit: str
    number: str
    """SQL for a cell's text without its unit."""
    factor: str = ""
    """SQL for what its number must be multiplied by. It is empty where all cells agree."""


def with_unit(name: str, unit: str) -> str:
    """A name that ends in its unit does not get it twice."""
    is_said = re.search(rf"(?i)(?:^|[\W_]){re.escape(unit)}\W*$", name)
    return name if is_said else f"{name} {unit}".strip()


def unit_in_cells(
    lake: Connection, sample: str, source: str, name: str, text: str
) -> CellUnit | None:
    """`text` is SQL for the column's cells. Most of those in `sample` must have a unit."""
    ending = f"regexp_extract({text}, '{_WITH_UNIT}', 2)"
    is_usual = f"SELECT 2 * count_if({ending} <> '') > count({text}) FROM {sample}"
    if not lake.execute(is_usual).fetchall()[0][0]:
        return None
    found = f"SELECT DISTINCT {ending} AS e FROM {source} WHERE e <> '' ORDER BY e"
    endings = [each for (each,) in lake.execute(f"{found} LIMIT {MOST_UNITS + 1}").fetchall()]
    if all(each[0].isalpha() and each.islower() for each in endings):
        return None  # labels, such as 1st or 2a
    number = f"regexp_replace({text}, '{_WITH_UNIT}', '\\1')"
    units = sorted({each.strip() for each in endings})
    if len(units) == 1:
        return CellUnit(units[0], number)
    if len(endings) > MOST_UNITS or not (factors := _in_the_smallest(units)):
        log.warning(
            "The numbers of %r have both %r and %r after them, so figures will leave them out.",
            *(name, units[0], units[1]),
        )
        return None
    cases = " ".join(f"WHEN {literal(each)} THEN {factors[each.strip()]}" for each in endings)
    smallest = min(units, key=factors.__getitem__)
    return CellUnit(smallest, number, f"(CASE {ending} {cases} ELSE 1 END)::DOUBLE")


def _in_the_smallest(units: list[str]) -> dict[str, float]:
    """A dashboard writes 950 W, and then 1.2 kW. It is empty unless all differ only in scale."""
    import pint  # it takes half a second

    amount = pint.UnitRegistry[float]().Quantity
    try:
        if any(amount(0, each).m_as(units[0]) for each in units):
            return {}  # such as °C and °F
        sizes = {each: float(amount(1, each).m_as(units[0])) for each in units}
    except (pint.PintError, ValueError):
        return {}
    return {each: size / min(sizes.values()) for each, size in sizes.items()}
