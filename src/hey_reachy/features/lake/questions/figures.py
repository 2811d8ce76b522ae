"""One figure from a query's result, with the words for what it measures."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from hey_reachy.features.lake.questions.series import OFF, ON, Series
from hey_reachy.features.lake.questions.vocabulary import Vocabulary

MOST_TEXT_CHARS = 40
_STATES = {
    "leak|water|motion|smoke|occup|alarm|presence": ("triggered", "clear"),
    "door|window|gate|contact|open|lid|vent": ("open", "closed"),
    "": ("on", "off"),
}


@dataclass(frozen=True)
class Figure:
    name: str
    """Such as "kitchen temperature"."""
    aggregate: str
    value: Any
    unit: str = ""
    time: datetime | None = None
    day: datetime | None = None
    states: tuple[str, str] | None = None
    """For a switch: how its on and its off are said."""
    starts: int | None = None
    table: str = ""

    @property
    def spoken(self) -> str:
        if self.states and self.is_on is not None:
            return self.states[not self.is_on]
        if self.number is None:
            return str(self.value)[:MOST_TEXT_CHARS]
        return f"{rounded(self.number)} {self.unit}".strip()

    @property
    def is_on(self) -> bool | None:
        state = str(self.value).lower()
        return state in ON if state in (*ON, *OFF) else None

    @property
    def number(self) -> float | None:
        is_number = re.fullmatch(r"-?\d+(?:\.\d+)?(?:e[+-]?\d\d?)?", str(self.value))
        return float(self.value) if is_number else None


def rounded(number: float) -> str:
    size = abs(number)
    decimals = 0 if size >= 1000 else 1 if size >= 10 else 2 if size >= 0.1 else 4
    return f"{round(number, decimals) + 0:.15g}"


def figure_of(
    row: dict[str, Any], series: Series, aggregate: str, vocabulary: Vocabulary
) -> Figure:
    name, states, value = name_of(series, row, vocabulary), None, row[aggregate]
    if series.is_switch:
        states = next(states for words, states in _STATES.items() if re.search(words, name))
        name = re.sub(r" (?:is )?(?:open|contact|on|detected|running|active)$", "", name)
        name += " sensor" * (states[0] == "triggered")
        value = not value if series.is_inverted and aggregate == "latest" else value
    names = (series.column, *_labels(series, row), series.entry.table.name)
    declared = series.entry.table.declared.get(series.column.lower(), ("", ""))[1]
    unit = str(row.get("unit") or declared or vocabulary.unit(*names))[:MOST_TEXT_CHARS]
    time, day = (
        datetime.fromisoformat(row[key]).astimezone() if row.get(key) else None
        for key in ("time", "day")
    )
    if aggregate == "starts":
        return Figure(name, "count", row["count"], unit, time, day, states, value)
    return Figure(name, aggregate, value, unit, time, day, states, table=series.entry.table.name)


def name_of(series: Series, row: dict[str, Any], vocabulary: Vocabulary) -> str:
    """The table's name is part of it only where the labels and the column say too little."""
    labels = [word for label in _labels(series, row) for word in vocabulary.spoken(label)]
    column = vocabulary.spoken(series.column)
    says_enough = len(labels) + len(column) > 1
    table = [] if says_enough else vocabulary.spoken(series.entry.table.name)
    words = [*labels, *(word for word in table if word not in column), *column]
    return " ".join(list(dict.fromkeys(words))[:8])


def _labels(series: Series, row: dict[str, Any]) -> list[str]:
    values = (
        row.get(label) or (meant[0] if len(meant) == 1 else "")
        for label, meant in series.labels.items()
    )
    return [str(value) for value in values if value]
