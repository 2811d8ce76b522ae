"""Reads the sensor tables of any back end. Results hold only what JSON can."""

import json
import math
import threading
import time as clock
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from itertools import accumulate
from typing import Any

from hey_reachy.abilities.sensors.settings import LakeSettings
from hey_reachy.abilities.sensors.stores.athena import AthenaStore
from hey_reachy.abilities.sensors.stores.database import LakeError
from hey_reachy.abilities.sensors.stores.home_history import WithHomeHistory, sensors_of
from hey_reachy.abilities.sensors.stores.lambdas import LambdaStore
from hey_reachy.abilities.sensors.stores.local import LocalStore
from hey_reachy.abilities.sensors.stores.store import Query, Session, Table, table_named
from hey_reachy.links.home_assistant.home import Home

MAX_ROWS = 1000
MAX_CELL_CHARS = 500
MAX_RESULT_CHARS = 1_000_000
SAMPLE_VALUES = 5
MOST_LABELS = 2000
REMOTE_CATALOGUE_SECONDS = 600


@dataclass(frozen=True)
class Entry:
    """A table, with the commonest values of each text column."""

    table: Table
    values: Mapping[str, list[str]]
    flags: frozenset[str]
    """The columns of whole numbers that seem to hold only 0 and 1."""


class Lake:
    """Any thread may query. Only the worker reads the catalogue."""

    def __init__(
        self, store: LocalStore | AthenaStore | LambdaStore, home: Home | None = None
    ) -> None:
        self.store, self.is_local = store, isinstance(store, LocalStore)
        self._home = home if home and home.is_set_up else None
        self.recorded: Lake = Lake(store) if self._home else self
        """Without the history of the home, which is not for guests."""
        self._entries: dict[str, Entry] = {}
        self._fresh_until = 0.0

    @contextmanager
    def session(self, cancel: threading.Event | None = None) -> Iterator[Session]:
        with self.store.session(cancel or threading.Event()) as own:
            yield WithHomeHistory(own, self._home) if self._home else own

    def is_the_homes(self, table: str) -> bool:
        if not (self._home and table in sensors_of(self._home)):
            return False
        with self.recorded.session() as own:  # a recorded table may have its name
            return table in WithHomeHistory(own, self._home).sensors

    def tables(self, cancel: threading.Event | None = None) -> dict[str, Any]:
        with self.session(cancel) as session:
            listing = session.listing()
        keys = ("table", "row_count", "last_ingestion")
        return {"tables": [dict(zip(keys, map(_plain, row), strict=True)) for row in listing]}

    def schema(
        self, name: str, cancel: threading.Event | None = None, samples: int = SAMPLE_VALUES
    ) -> dict[str, Any]:
        with self.session(cancel) as session:
            table = table_named(session, name)
            columns = [
                {"name": column, "type": kind, "samples": _values(session, table, column, samples)}
                for column, kind in table.types.items()
            ]
        return {"table": table.name, "columns": columns}

    def query(self, query: Query, cancel: threading.Event | None = None) -> dict[str, Any]:
        """Rows, the newest first, or one row of an aggregate for each group."""
        if query.limit < 1:
            raise LakeError("The limit must be at least 1.")
        most = min(query.limit, MAX_ROWS)
        with self.session(cancel) as session:
            fetched = session.answer(table_named(session, query.table), query, most + 1)
        data = [{key: _plain(value) for key, value in row.items()} for row in fetched.rows]
        sizes = accumulate(len(json.dumps(row)) for row in data[:most])
        shown = sum(size <= MAX_RESULT_CHARS for size in sizes)
        cut = f"Cut at {shown} rows. More rows match." if len(data) > shown else ""
        result: dict[str, Any] = {"data": data[:shown], "row_count": shown}
        return result | {"note": f"{cut} {fetched.note}".strip()} if cut or fetched.note else result

    def catalogue(self, cancel: threading.Event) -> list[Entry]:
        """A cloud's is kept for a while, as it costs time and money to read."""
        if isinstance(self.store, LocalStore) and self.store.is_empty and not self._home:
            return []  # DuckDB would take 25 MB and 30 ms to say so
        if clock.monotonic() >= self._fresh_until:
            with self.session(cancel) as session:
                tables = map(session.table, session.names())
                self._entries = {table.name: self.entry(session, table) for table in tables}
            if not self.is_local:
                self._fresh_until = clock.monotonic() + REMOTE_CATALOGUE_SECONDS
        return list(self._entries.values())

    def entry(self, session: Session, table: Table) -> Entry:
        known = self._entries.get(table.name)
        if known and table.stamp and known.table == table:
            return known
        texts = [column for column, kind in table.types.items() if kind == "VARCHAR"]
        wholes = [column for column, kind in table.types.items() if "INT" in kind]
        return Entry(
            table,
            {text: _values(session, table, text, MOST_LABELS) for text in texts},
            frozenset(each for each in wholes if set(session.values(table, each, 100)) <= {0, 1}),
        )


def _values(session: Session, table: Table, column: str, most: int) -> list[Any]:
    return [_plain(value) for value in session.values(table, column, most)]


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    text = str(value)
    return text if len(text) <= MAX_CELL_CHARS else text[:MAX_CELL_CHARS] + " [cut]"


def open_lake(settings: LakeSettings, home: Home | None = None) -> Lake:
    if settings.datalake_backend == "athena":
        return Lake(AthenaStore(settings), home)
    if settings.datalake_backend == "lambda":
        return Lake(LambdaStore(settings), home)
    return Lake(LocalStore(settings.lake_file), home)
