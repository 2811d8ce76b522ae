"""The back end that needs no cloud: one DuckDB file."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
from sqlglot import exp

from hey_reachy.abilities.sensors.record.inbox import Inbox
from hey_reachy.abilities.sensors.record.readings import declarations_in
from hey_reachy.abilities.sensors.stores.database import Connection, LakeError, quoted, reading
from hey_reachy.abilities.sensors.stores.statements import SqlSession
from hey_reachy.abilities.sensors.stores.store import Table
from hey_reachy.abilities.sensors.stores.tables import types_of
from hey_reachy.core.errors import carrying_on
from hey_reachy.core.threads import after

QUERY_SECONDS = 10.0


class LocalStore:
    is_local = True

    def __init__(self, path: Path) -> None:
        self._path = path
        self.description = str(path)

    @property
    def is_empty(self) -> bool:
        return not (self._path.exists() or Inbox(self._path).exists())

    @contextmanager
    def session(self, cancel: threading.Event) -> Iterator["LocalSession"]:
        with carrying_on("The newest readings may be missing."):
            Inbox(self._path).empty_into_lake()
        with reading(self._path) as lake, time_limit(lake):
            ingested = dict(lake.execute("FROM reachy.ingestions").fetchall())
            yield LocalSession(lake, ingested, declarations_in(lake))


@contextmanager
def time_limit(lake: Connection) -> Iterator[None]:
    call_off = after(QUERY_SECONDS, lake.interrupt)
    try:
        yield
    except duckdb.InterruptException as error:
        raise LakeError(f"The query was stopped after {QUERY_SECONDS:g} s. Narrow it.") from error
    except duckdb.Error as error:
        raise LakeError(f"The query failed: {str(error).splitlines()[0]}") from error
    finally:
        call_off()


@dataclass
class LocalSession(SqlSession):
    lake: Connection
    ingested: dict[str, Any]
    declared: dict[str, dict[str, tuple[str, str]]] = field(default_factory=dict)

    def listing(self) -> list[dict[str, Any]]:
        return [
            {
                "table": name,
                "row_count": self.lake.execute(f"SELECT count(*) FROM {quoted(name)}").fetchall()[
                    0
                ][0],
                "last_ingestion": self.ingested.get(name.lower()),
            }
            for name in self.names()
        ]

    def names(self) -> list[str]:
        listing = "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main' ORDER BY 1"
        return [name for (name,) in self.lake.execute(listing).fetchall()]

    def table(self, name: str) -> Table:
        types = types_of(self.lake, quoted(name))
        return Table(name, types, self.ingested.get(name.lower()), self.declared.get(name, {}))

    def fetch(self, select: exp.Select) -> list[tuple[Any, ...]]:
        return self.lake.execute(select.sql("duckdb")).fetchall()
