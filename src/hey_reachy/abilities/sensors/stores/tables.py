"""Adds the rows of the temporary view `incoming` to a sensor table, which grows to fit them."""

from hey_reachy.abilities.sensors.stores.database import Connection, quoted
from hey_reachy.abilities.sensors.stores.store import Table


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


def types_of(lake: Connection, relation: str) -> dict[str, str]:
    return {name: kind for name, kind, *_ in lake.execute(f"DESCRIBE {relation}").fetchall()}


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
    old = Table(name, {key.lower(): kind for key, kind in types_of(lake, target).items()})
    new = Table(name, types_of(lake, "temp.incoming"))
    for column, kind in new.types.items():
        was = old.types.get(column.lower())
        if was is None:
            lake.execute(f"ALTER TABLE {target} ADD COLUMN {quoted(column)} {kind}")
        elif was != kind and (wider := _wider(old, new, column)) not in (None, was):
            filled = f"FROM temp.incoming WHERE {quoted(column)} IS NOT NULL LIMIT 1"
            if lake.execute(filled).fetchall():
                lake.execute(f"ALTER TABLE {target} ALTER {quoted(column)} TYPE {wider}")
    return target


def _wider(old: Table, new: Table, column: str) -> str | None:
    """A type that loses nothing of either. Times never turn into text: that fails the import."""
    kinds = (old.kind(column.lower()), new.kind(column))
    if kinds == ("time", "time"):
        return new.types[column] if old.types[column.lower()] == "DATE" else None
    if kinds[0] == "time":
        return None
    return "DOUBLE" if kinds == ("number", "number") else "VARCHAR"
