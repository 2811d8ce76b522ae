"""The lake's file, and its format.

Each operation takes a lock, opens the file and closes it again. DuckDB allows one writing process,
so a held connection would lock the `lake` commands out while the assistant runs.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock, Timeout
from sqlglot import exp

from hey_reachy.core.errors import LakeUnavailable, UsageError
from hey_reachy.core.zone import zone_name

# Sensor tables are in the schema `main`, and the tables below in `reachy`. Later versions only
# added tables, so running this is also the migration.
FORMAT_VERSION = 3
_CREATE_FORMAT = f"""
    CREATE SCHEMA IF NOT EXISTS reachy;
    CREATE TABLE IF NOT EXISTS reachy.format AS SELECT {FORMAT_VERSION} AS version;
    CREATE TABLE IF NOT EXISTS reachy.ingestions (
        table_name VARCHAR PRIMARY KEY, last_ingestion TIMESTAMPTZ
    );
    CREATE TABLE IF NOT EXISTS reachy.recorded_tables (table_name VARCHAR);
    CREATE TABLE IF NOT EXISTS reachy.inboxes (inbox BIGINT PRIMARY KEY, last_message BIGINT);
    CREATE TABLE IF NOT EXISTS reachy.imported_spans (
        table_name VARCHAR, earliest TIMESTAMPTZ, latest TIMESTAMPTZ
    );
    CREATE TABLE IF NOT EXISTS reachy.pruning (setting VARCHAR PRIMARY KEY, begins_at DOUBLE);
    CREATE TABLE IF NOT EXISTS reachy.declared (
        table_name VARCHAR, column_name VARCHAR, kind VARCHAR, unit VARCHAR,
        PRIMARY KEY (table_name, column_name)
    );
    UPDATE reachy.format SET version = {FORMAT_VERSION} WHERE version < {FORMAT_VERSION};
"""
LOCK_WAIT_SECONDS = 15.0
MEMORY_LIMIT = "600MB"  # past this DuckDB uses the disk

_LIMITS: dict[str, Any] = {"memory_limit": MEMORY_LIMIT, "autoinstall_known_extensions": False}

Connection = duckdb.DuckDBPyConnection


class LakeError(UsageError):
    """A table, filter or file that the lake cannot use."""

    apology = "Sorry, I couldn't find that in my sensor data."


def quoted(name: str) -> str:
    return exp.to_identifier(name, quoted=True).sql("duckdb")


def literal(text: str) -> str:
    return exp.Literal.string(text).sql("duckdb")


def one_value(connection: Connection, sql: str, *parameters: object) -> Any:
    return connection.execute(sql, parameters).fetchall()[0][0]


def types_of(connection: Connection, relation: str) -> dict[str, str]:
    return {name: kind for name, kind, *_ in connection.execute(f"DESCRIBE {relation}").fetchall()}


def has_own_table(lake: Connection, name: str) -> bool:
    """A lake of an earlier format lacks some until it is written to."""
    tables = "FROM duckdb_tables() WHERE schema_name = 'reachy' AND table_name = ?"
    return bool(lake.execute(tables, [name]).fetchall())


def used_mb(connection: Connection, database: str = "lake") -> float:
    """The file never shrinks, but its free blocks are used again."""
    size = "SELECT used_blocks * block_size / 1e6 FROM pragma_database_size()"
    return float(one_value(connection, f"{size} WHERE database_name = ?", database))


@contextmanager
def scratch_database(lake_file: Path) -> Iterator[tuple[Connection, Path]]:
    """Beside the lake, where there is room for as much. It is named `staged`."""
    with ExitStack() as stack:
        try:
            lake_file.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(lake_file.with_suffix(".import-lock"), LOCK_WAIT_SECONDS))
            shutil.rmtree(folder := lake_file.with_suffix(".import"), ignore_errors=True)
            folder.mkdir()  # under one name, so that the next import clears what a kill has left
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            file = folder / "staged.duckdb"
            connection = stack.enter_context(in_our_zone(duckdb.connect(file, config=_LIMITS)))
        except Timeout as error:
            raise LakeUnavailable("Another import is running. Wait for its end.") from error
        except (OSError, duckdb.Error) as error:
            raise LakeUnavailable(f"Cannot import: {error}. Check REACHY_DATA_DIR.") from error
        yield connection, file


def in_our_zone(connection: Connection) -> Connection:
    """DuckDB reads the process's zone only once, and the owner may have changed it since."""
    known = "SELECT name FROM pg_timezone_names() WHERE name = ?"
    if (zone := zone_name()) != one_value(connection, "SELECT current_setting('TimeZone')"):
        for (name,) in connection.execute(known, [zone]).fetchall():
            connection.execute(f"SET TimeZone = {literal(name)}")
    return connection


def local_zone() -> str:
    with in_our_zone(duckdb.connect()) as connection:
        return str(one_value(connection, "SELECT current_setting('TimeZone')"))


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """A connection that can change nothing, and reach no other file and no network."""
    if not path.exists():
        with duckdb.connect(config={"enable_external_access": False}) as empty:
            yield empty.execute(_CREATE_FORMAT)
        return
    with _connect(path, read_only=True) as connection:
        yield connection


class NewerLake(LakeUnavailable):
    pass


def refuse_newer(path: Path) -> None:
    """Call it before the file is replaced. A damaged one may be."""
    try:
        with reading(path):
            return
    except LakeUnavailable as error:
        if isinstance(error, NewerLake):
            raise


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """One transaction: if the block fails, nothing has changed."""
    with _connect(path, read_only=False) as connection:
        connection.execute(f"BEGIN; {_CREATE_FORMAT}")
        yield connection
        connection.commit()


@contextmanager
def _connect(path: Path, *, read_only: bool) -> Iterator[Connection]:
    config = _LIMITS | {"enable_external_access": not read_only}
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not read_only or os.access(path.parent, os.W_OK):  # else nobody can be writing
                stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=LOCK_WAIT_SECONDS))
            if not path.exists():
                _create(path)
            connection = stack.enter_context(in_our_zone(duckdb.connect(path, read_only, config)))
        except Timeout as error:
            raise LakeUnavailable("The sensor lake is busy, as with a long import.") from error
        except (OSError, duckdb.Error) as error:
            problem = f"Cannot open the sensor lake: {error}. Check REACHY_DATA_DIR."
            raise LakeUnavailable(problem) from error
        _check_format(connection, path)
        yield connection


def _create(path: Path) -> None:
    """Under another name at first, so that a kill leaves no half-made lake."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        with duckdb.connect(Path(scratch, path.name)) as connection:
            connection.execute(_CREATE_FORMAT)
        Path(scratch, path.name).replace(path)


def _check_format(connection: Connection, path: Path) -> None:
    try:
        [(version,)] = connection.execute("SELECT version FROM reachy.format").fetchall()
    except duckdb.Error as error:
        raise LakeUnavailable(f"{path} is not a sensor lake. Move it away.") from error
    if version > FORMAT_VERSION:
        raise NewerLake(f"{path} has format {version}, from a newer release. Upgrade.")
