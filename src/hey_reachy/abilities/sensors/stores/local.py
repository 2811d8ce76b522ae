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
from hey_reachy.abilities.sensors.stores.database import (
    Connection,
    LakeError,
    has_own_table,
    in_our_zone,
    one_value,
    quoted,
    reading,
    types_of,
)
from hey_reachy.abilities.sensors.stores.statements import SqlSession
from hey_reachy.abilities.sensors.stores.store import Listing, Table
from hey_reachy.core.errors import carrying_on
from hey_reachy.core.threads import after

QUERY_SECONDS = 10.0


class LocalStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.description = str(path)

    @property
    def is_empty(self) -> bool:
        """Whether it is known to be, without opening it."""
        return not (self._path.exists() or Inbox(self._path).exists())

    @contextmanager
    def session(self, cancel: threading.Event) -> Iterator["LocalSession"]:
        with carrying_on("The newest readings may be missing."):
            Inbox(self._path).empty_into_lake()
        with reading(self._path) as lake, _time_limit(lake):
            ingested = dict(lake.execute("FROM reachy.ingestions").fetchall())
            session = LocalSession(lake, ingested)
            if has_own_table(lake, "declared"):
                for table, column, kind, unit in lake.execute("FROM reachy.declared").fetchall():
                    session.declared.setdefault(table, {})[column] = (kind, unit)
            yield session


@contextmanager
def in_memory() -> Iterator["LocalSession"]:
    """For the rows of a back end that cannot aggregate them."""
    with duckdb.connect(config={"enable_external_access": False}) as lake, _time_limit(lake):
        yield LocalSession(in_our_zone(lake))


@contextmanager
def _time_limit(lake: Connection) -> Iterator[None]:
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
    ingested: dict[str, Any] = field(default_factory=dict)
    declared: dict[str, dict[str, tuple[str, str]]] = field(default_factory=dict)

    def listing(self) -> Listing:
        queries = {name: f"SELECT count(*) FROM {quoted(name)}" for name in self.names()}
        counts = {name: one_value(self.lake, query) for name, query in queries.items()}
        return [(name, count, self.ingested.get(name.lower())) for name, count in counts.items()]

    def names(self) -> list[str]:
        listing = "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main' ORDER BY 1"
        return [name for (name,) in self.lake.execute(listing).fetchall()]

    def table(self, name: str) -> Table:
        types = types_of(self.lake, quoted(name))
        return Table(name, types, self.ingested.get(name.lower()), self.declared.get(name, {}))

    def fetch(self, select: exp.Select) -> list[tuple[Any, ...]]:
        return self.lake.execute(select.sql("duckdb")).fetchall()
