"""What a back end must offer, and the facts about a table that all of them share."""

import difflib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Protocol

from hey_reachy.abilities.sensors.stores.database import LakeError
from hey_reachy.core.errors import require_short
from hey_reachy.core.installation import command
from hey_reachy.words.periods import find_period

Kind = Literal["number", "boolean", "time", "text"]
Listing = list[tuple[Any, ...]]
"""Each table's name, row count and last ingestion."""
TOTAL, AMOUNTS = "total", "amounts"
_CLOCK_NAME = re.compile(r"(?i)^(?:time|timestamp|ts|date_?time|last_changed)$")
MOST_SUGGESTED = 12


def kind_of(type_name: str) -> Kind:
    if type_name.startswith(("TIMESTAMP", "DATE")):
        return "time"
    if re.fullmatch(r"U?[A-Z]*INT(?:EGER)?|DOUBLE|FLOAT|REAL|DECIMAL.*", type_name):
        return "number"
    return "boolean" if type_name == "BOOLEAN" else "text"


@dataclass(frozen=True)
class Table:
    name: str
    types: Mapping[str, str]
    """Of each column, by DuckDB's names."""
    stamp: object = None
    """It changes when the rows do. None where the back end cannot tell."""
    declared: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """By column: whether its source calls it a total or amounts, and its unit. Or empty texts."""

    def kind(self, column: str) -> Kind:
        return kind_of(self.types[column])

    @property
    def clock(self) -> str | None:
        """The column that says when a reading was taken."""
        times = [column for column in self.types if self.kind(column) == "time"]
        return next(iter([*filter(_CLOCK_NAME.match, times), *times]), None)


@dataclass(frozen=True)
class Query:
    table: str
    limit: int = 20
    where: str = ""
    aggregate: str = ""
    column: str = ""
    """For `count` it may be a condition."""
    group_by: str = ""
    span: tuple[datetime, datetime] | None = None


@dataclass(frozen=True)
class Answer:
    rows: list[dict[str, Any]]
    note: str = ""
    """Why the rows may not tell the whole story."""


class Session(Protocol):
    def listing(self) -> Listing: ...

    def names(self) -> list[str]: ...

    def table(self, name: str) -> Table: ...

    def values(self, table: Table, column: str, most: int) -> list[Any]:
        """Samples. Of a text column they are the commonest, which a filter needs to know."""

    def answer(self, table: Table, query: Query, most: int) -> Answer: ...


def table_named(session: Session, name: str) -> Table:
    return session.table(resolve(name, session.names(), "table"))


def resolve(wanted: str, names: Collection[str], what: str) -> str:
    """Case and punctuation do not matter. An unknown name is refused with the nearest ones."""
    if wanted in names:
        return wanted
    if same := [name for name in names if _bare(name) == _bare(wanted)]:
        return same[0]
    unknown = f"There is no {what} {wanted[:60]!r}."
    if not names:
        raise LakeError(f"{unknown} Add one with {command('lake import FILE --table NAME')}.")
    which = f"The {what}s are" if len(names) <= MOST_SUGGESTED else "The nearest are"
    raise LakeError(f"{unknown} {which}: {', '.join(nearest(wanted, names))}.")


def nearest(wanted: str, names: Collection[str]) -> list[str]:
    if len(names) <= MOST_SUGGESTED:
        return list(names)
    return difflib.get_close_matches(wanted[:100], names, MOST_SUGGESTED, cutoff=0)


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def span_of(period: str) -> tuple[datetime, datetime] | None:
    if period.strip().lower() in ("", "all", "all time", "now"):
        return None
    require_short(200, period=period)
    try:
        found = find_period(period)
    except ValueError as error:
        raise LakeError(f"The period {period[:60]!r} cannot be used: {error}.") from error
    if found is None:
        examples = "today, last night, past 2 hours, 2026-03-01"
        raise LakeError(f"The period {period[:60]!r} is unknown. Try: {examples}.")
    return found.start, found.end
