"""Deletes old recorded readings, a day after the owner has been told. Imported ones always stay."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import duckdb

from hey_reachy.abilities.sensors.stores.database import (
    Connection,
    has_own_table,
    literal,
    reading,
    writing,
)
from hey_reachy.abilities.sensors.stores.tables import stored
from hey_reachy.core.errors import LakeUnavailable
from hey_reachy.words.locale import result_words

log = logging.getLogger(__name__)

OLDEST_SHARE = 0.1
NOTICE_SECONDS = 86_400
BY_AGE, BY_SIZE = "SENSOR_RETENTION_DAYS", "SENSOR_LIMIT_MB"


@dataclass(eq=False)
class Retention:
    lake_file: Path
    tell: Callable[[str], bool]
    """It says the words aloud, and returns whether it could."""
    days: float
    limit_mb: float = math.inf
    notices: list[str] = field(default_factory=list)
    """For the page. Any thread may read them."""
    _clock_offset: float = field(default_factory=lambda: time.time() - time.monotonic())

    def apply(self) -> None:
        if not self.lake_file.exists():
            return
        # A clock that jumps ahead must not age every reading at once.
        now = min(time.time(), time.monotonic() + self._clock_offset)
        oldest = now - self.days * 86_400 if self.days else 0
        try:
            with writing(self.lake_file) as lake:
                recorded = lake.execute("FROM reachy.recorded_tables").fetchall()
                tables = [name for (name,) in recorded]
                old = [f"{_recorded(table)} AND epoch(time) < {oldest}" for table in tables]
                is_due = any(lake.execute(f"{rows} LIMIT 1").fetchall() for rows in old)
                is_full = _recorded_mb(lake, tables) > self.limit_mb
                begins_at = _beginnings(lake, {BY_AGE: is_due, BY_SIZE: is_full}, now)
                for rows in old if begins_at.get(BY_AGE) == 0 else ():
                    lake.execute(f"DELETE {rows}")
                for rows in map(_recorded, tables) if begins_at.get(BY_SIZE) == 0 else ():
                    edge = f"SELECT approx_quantile(epoch(time), {OLDEST_SHARE}) {rows}"
                    lake.execute(f"DELETE {rows} AND epoch(time) <= ({edge})")
            self._announce(begins_at, now)
        except duckdb.Error as error:
            raise LakeUnavailable(f"Cannot forget old readings: {error}.") from error

    def _announce(self, begins_at: dict[str, float | None], now: float) -> None:
        """The day of notice begins only once the words are said. The lake is free meanwhile."""
        coming = {name: at or now + NOTICE_SECONDS for name, at in begins_at.items() if at != 0}
        self.notices = [_announcement(*each) for each in coming.items()]
        for setting, at in coming.items():
            log.warning("Sensors: %s", _announcement(setting, at))
            if begins_at[setting] is None and self.tell(result_words("readings_at_their_limit")):
                with writing(self.lake_file) as lake:
                    note = "INSERT OR IGNORE INTO reachy.pruning VALUES (?, ?)"
                    lake.execute(note, [setting, at])


def protect_import(lake: Connection, table: str, rows: str) -> None:
    """In a recorded table, imported rows with a topic look recorded, so their times are noted."""
    if lake.execute("FROM reachy.recorded_tables WHERE table_name = lower(?)", [table]).fetchall():
        span = f"SELECT lower(?), min(time), max(time) FROM (FROM {stored(table)} WHERE false "
        span += f"UNION ALL BY NAME FROM {rows}) WHERE topic IS NOT NULL"
        lake.execute(f"INSERT INTO reachy.imported_spans {span}", [table])


def coming_pruning(lake_file: Path) -> list[str]:
    """The announcements whose day has not passed."""
    with reading(lake_file) as lake:
        if not has_own_table(lake, "pruning"):
            return []
        waiting = lake.execute("FROM reachy.pruning WHERE begins_at > ?", [time.time()]).fetchall()
    return [_announcement(setting, begins_at) for setting, begins_at in waiting]


def _recorded(table: str) -> str:
    return f"""FROM {stored(table)} AS reading WHERE topic IS NOT NULL AND NOT EXISTS (
        FROM reachy.imported_spans AS span WHERE span.table_name = {literal(table)}
        AND reading.time BETWEEN span.earliest AND span.latest)"""


def _recorded_mb(lake: Connection, tables: list[str]) -> float:
    """Imports do not count, or they would push the recorded readings out."""
    shares: dict[int, float] = {}
    for table in tables:
        recorded = f"SELECT count(*) {_recorded(table)}"
        all_rows = f"SELECT count(*) FROM {stored(table)}"
        [(share,)] = lake.execute(f"SELECT ({recorded}) / greatest(({all_rows}), 1)").fetchall()
        blocks = """SELECT unnest(list_prepend(block_id, additional_block_ids))
            FROM pragma_storage_info(?) WHERE block_id >= 0"""
        shares |= {block: share for (block,) in lake.execute(blocks, [stored(table)]).fetchall()}
    [(block_bytes,)] = lake.execute("SELECT max(block_size) FROM pragma_database_size()").fetchall()
    return float(sum(shares.values()) * block_bytes / 1e6)


def _beginnings(lake: Connection, is_due: dict[str, bool], now: float) -> dict[str, float | None]:
    """For each limit that is passed: when deleting begins. 0 if it has, and None if untold."""
    for setting in (each for each in is_due if not is_due[each]):
        # The owner has answered the announcement, so a later one starts afresh.
        lake.execute("DELETE FROM reachy.pruning WHERE setting = ? AND begins_at > 0", [setting])
    lake.execute("UPDATE reachy.pruning SET begins_at = 0 WHERE begins_at <= ?", [now])
    known = dict(lake.execute("FROM reachy.pruning").fetchall())
    return {setting: known.get(setting) for setting in is_due if is_due[setting]}


def _announcement(setting: str, begins_at: float) -> str:
    return (
        f"The recorded readings have passed {setting}. From "
        f"{datetime.fromtimestamp(begins_at):%d %B, %H:%M}, the oldest will be deleted. "
        f"To keep them, raise {setting}, in .env or on the page under Settings, Advanced."
    )
