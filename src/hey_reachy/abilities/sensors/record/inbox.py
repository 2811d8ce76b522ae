"""Where readings wait, safe from a kill, until they are moved into the lake in batches.

DuckDB is slow for single rows and admits one writing process, so the inbox is an SQLite file. The
lake notes, in the batch's own transaction, how far it has got: no kill loses or doubles a reading.
"""

import logging
import random
import sqlite3
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import duckdb

from hey_reachy.abilities.sensors.record import readings
from hey_reachy.abilities.sensors.stores.database import Connection, quoted, types_of, writing
from hey_reachy.abilities.sensors.stores.tables import add_unseen_rows, load_rows, stored
from hey_reachy.core.errors import LakeUnavailable

log = logging.getLogger(__name__)

FORMAT_VERSION = 1  # SQLite's user_version. A file that has none has the same tables
MOST_PAGES = 250_000  # 1 GB
BATCH_ROWS = 50_000
MOST_TABLES = 1000
MOST_COLUMNS = 200

Row = dict[str, readings.Value]


class Inbox:
    def __init__(self, lake_file: Path) -> None:
        self._lake_file = lake_file
        self._file = lake_file.with_suffix(".inbox")

    def exists(self) -> bool:
        return self._file.exists()

    def open(self) -> sqlite3.Connection:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        inbox = sqlite3.connect(self._file, isolation_level=None, check_same_thread=False)
        [(version,)] = inbox.execute("PRAGMA user_version").fetchall()
        if version > FORMAT_VERSION:
            inbox.close()
            problem = f"{self._file} is from a newer release, and is left alone. Upgrade."
            raise LakeUnavailable(problem)
        inbox.executescript(f"""
            PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
            PRAGMA max_page_count = {MOST_PAGES};
            CREATE TABLE IF NOT EXISTS identity AS SELECT {random.getrandbits(62)} AS inbox;
            CREATE TABLE IF NOT EXISTS messages (
                number INTEGER PRIMARY KEY AUTOINCREMENT, at REAL, topic TEXT, payload BLOB
            );
        """)
        if not version:
            inbox.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        return inbox

    @staticmethod
    def put(inbox: sqlite3.Connection, topic: str, payload: bytes) -> None:
        inbox.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?)", (time.time(), topic, payload))

    def empty_into_lake(self) -> None:
        """Any thread or process may call this."""
        if not self.exists():
            return
        try:
            with closing(self.open()) as inbox:
                [(newest,)] = inbox.execute("SELECT max(number) FROM messages").fetchall()
                done = 0
                while done < (newest or 0):
                    done = self._move_batch(inbox) or newest
                    inbox.execute("DELETE FROM messages WHERE number <= ?", (done,))
        except (sqlite3.Error, duckdb.Error) as error:
            raise LakeUnavailable(f"Cannot store the readings in {self._file}: {error}") from error

    def _move_batch(self, inbox: sqlite3.Connection) -> int:
        [(identity,)] = inbox.execute("SELECT inbox FROM identity").fetchall()
        with writing(self._lake_file) as lake:
            progress = "SELECT coalesce(max(last_message), 0) FROM reachy.inboxes WHERE inbox = ?"
            [(last,)] = lake.execute(progress, [identity]).fetchall()
            tables: dict[str, list[Row]] = defaultdict(list)
            batch = "SELECT * FROM messages WHERE number > ? ORDER BY number LIMIT ?"
            for number, at, topic, payload in inbox.execute(batch, (last, BATCH_ROWS)):
                if readings.is_discovery(topic):
                    readings.declare(lake, payload)
                else:
                    tables[readings.table_for(topic)].append(readings.row_of(topic, payload, at))
                last = number
            for table, rows in tables.items():
                _add(lake, table, rows)
            lake.execute("INSERT OR REPLACE INTO reachy.inboxes VALUES (?, ?)", [identity, last])
        return int(last)


def _add(lake: Connection, table: str, rows: list[Row]) -> None:
    known = [name for (name,) in lake.execute("FROM reachy.recorded_tables").fetchall()]
    if table not in known:
        taken = "FROM duckdb_tables() WHERE schema_name = 'main' AND lower(table_name) = ?"
        if lake.execute(taken, [table]).fetchall():  # by an import, whose columns may not fit
            _add(lake, f"{table}_recorded", rows)
            return
        if len(known) >= MOST_TABLES:
            log.warning("Sensors: %s was left out, as %d topics are recorded.", table, MOST_TABLES)
            return
        lake.execute("INSERT INTO reachy.recorded_tables VALUES (?)", [table])
    columns = types_of(lake, stored(table)) if table in known else {}
    seen: dict[str, set[type]] = {name: set() for name in columns}
    for row in rows:
        for name, value in row.items():
            if value is not None and (name in seen or len(seen) < MOST_COLUMNS):
                seen.setdefault(name, set()).add(type(value))
    kinds = {
        name: "DOUBLE" if types == {float} else "BOOLEAN" if types == {bool} else "VARCHAR"
        for name, types in seen.items()
        if types
    }
    load_rows(lake, "batch", rows, kinds)
    timed = f"SELECT * REPLACE (to_timestamp(time) AS {quoted('time')}) FROM temp.batch"
    lake.execute(f"CREATE OR REPLACE TEMP VIEW incoming AS {timed}")
    add_unseen_rows(lake, table)
