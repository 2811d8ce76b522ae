"""Adds the rows of the temporary view `incoming` to a sensor table, which grows to fit them."""

import json
from collections.abc import Sequence

from hey_reachy.abilities.sensors.stores.database import Connection, literal, quoted, types_of
from hey_reachy.abilities.sensors.stores.store import kind_of


def new_rows(lake: Connection, name: str) -> str:
    """A relation with those that the table lacks."""
    target = _fitted_table(lake, name)
    if not lake.execute(f"FROM {target} LIMIT 1").fetchall():
        return "temp.incoming"
    lake.execute(f"CREATE OR REPLACE TEMP TABLE aligned AS FROM {target} LIMIT 0")
    lake.execute("INSERT INTO temp.aligned BY NAME FROM temp.incoming")
    return f"(FROM temp.aligned EXCEPT ALL FROM {target})"


def add_unseen_rows(lake: Connection, name: str) -> int:
    """For recorded rows. One with the time and the values of another was delivered twice."""
    target = _fitted_table(lake, name)
    lake.execute(f"CREATE OR REPLACE TEMP TABLE aligned AS FROM {target} LIMIT 0")
    lake.execute("INSERT INTO temp.aligned BY NAME FROM temp.incoming")
    lately = f"FROM {target} WHERE time >= (SELECT min(time) FROM temp.aligned)"
    return insert(lake, name, f"(FROM temp.aligned EXCEPT {lately} ORDER BY time)")


def load_rows(lake: Connection, name: str, rows: Sequence[object], types: dict[str, str]) -> None:
    """Into a temporary table."""
    unpacked = f"SELECT unnest(from_json(?, {literal(json.dumps([types]))}), recursive := true)"
    lake.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS {unpacked}", [json.dumps(rows)])


def stored(name: str) -> str:
    """A sensor table may have the name of one of our temporary ones."""
    return f"lake.main.{quoted(name)}"


def insert(lake: Connection, name: str, rows: str) -> int:
    [(added,)] = lake.execute(f"INSERT INTO {stored(name)} BY NAME FROM {rows}").fetchall()
    lake.execute("INSERT OR REPLACE INTO reachy.ingestions VALUES (lower(?), now())", [name])
    return int(added)


def _fitted_table(lake: Connection, name: str) -> str:
    target = stored(name)
    lake.execute(f"CREATE TABLE IF NOT EXISTS {target} AS FROM temp.incoming LIMIT 0")
    old = {column.lower(): kind for column, kind in types_of(lake, target).items()}
    for column, kind in types_of(lake, "temp.incoming").items():
        was = old.get(column.lower())
        if was is None:
            lake.execute(f"ALTER TABLE {target} ADD COLUMN {quoted(column)} {kind}")
        elif was != kind and (wider := _wider(was, kind)) != was:
            filled = f"FROM temp.incoming WHERE {quoted(column)} IS NOT NULL LIMIT 1"
            if lake.execute(filled).fetchall():
                lake.execute(f"ALTER TABLE {target} ALTER {quoted(column)} TYPE {wider}")
    return target


def _wider(old: str, new: str) -> str:
    """A type that loses nothing of either. Times never turn into text: that fails the import."""
    if kind_of(old) == "time":
        return new if old == "DATE" and kind_of(new) == "time" else old
    return "DOUBLE" if kind_of(old) == kind_of(new) == "number" else "VARCHAR"
