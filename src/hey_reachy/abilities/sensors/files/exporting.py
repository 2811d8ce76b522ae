"""Writes a local table as Parquet, with the SQL that loads it into S3 Tables."""

import re
from pathlib import Path

import duckdb

from hey_reachy.abilities.sensors.record.inbox import Inbox
from hey_reachy.abilities.sensors.stores.database import LakeError, literal, quoted, writing
from hey_reachy.abilities.sensors.stores.local import LocalSession
from hey_reachy.abilities.sensors.stores.store import table_named

_ATHENA_TYPES = {"number": "double", "boolean": "boolean", "time": "timestamp", "text": "string"}


def export_table(lake_file: Path, name: str, target: Path, catalog: str, database: str) -> str:
    """Times become UTC, and names lower case, as S3 Tables needs. Returns the SQL."""
    if target.exists():
        raise LakeError(f"{target} exists. Move it away, or name another file.")
    Inbox(lake_file).empty_into_lake()
    with writing(lake_file) as lake:  # a reading connection can write no file
        table = table_named(LocalSession(lake), name)
        selected, columns, copied = [], [], []
        for column in table.types:
            plain = re.sub(r"[^a-z0-9]+", "_", column.lower()).strip("_") or "value"
            kind, field = table.kind(column), quoted(plain)
            in_utc = f"timezone('UTC', {quoted(column)}::TIMESTAMPTZ)"
            value = in_utc if kind == "time" else f"{quoted(column)}::{_ATHENA_TYPES[kind]}"
            selected.append(f"{value} AS {field}")
            # Iceberg keeps microseconds.
            copied.append(f"CAST({field} AS timestamp(6)) AS {field}" if kind == "time" else field)
            columns.append(f"`{plain}` {_ATHENA_TYPES[kind]}")
        rows = f"SELECT {', '.join(selected)} FROM {quoted(table.name)}"
        try:
            lake.execute(f"COPY ({rows}) TO {literal(str(target.resolve()))} (FORMAT parquet)")
        except duckdb.Error as error:
            raise LakeError(f"Cannot write {target}: {error}") from error
    name = table.name.lower()
    return (
        f"CREATE EXTERNAL TABLE default.`{name}_upload` ({', '.join(columns)})\n"
        f"STORED AS PARQUET LOCATION 's3://YOUR-BUCKET/{name}/';\n\n"
        f'CREATE TABLE "{catalog}"."{database}"."{name}" WITH (format = \'PARQUET\')\n'
        f'AS SELECT {", ".join(copied)} FROM awsdatacatalog.default."{name}_upload";'
    )
