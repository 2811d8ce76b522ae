"""Records the messages of SENSOR_TOPICS.

Threads: MQTT's I/O thread puts each one into the inbox before the broker is told that it arrived.
Its own loop moves them on, and forgets the old ones.
"""

import sqlite3
import time
from collections.abc import Callable, Collection
from pathlib import Path

from hey_reachy.abilities.sensors.record.inbox import Inbox
from hey_reachy.abilities.sensors.record.readings import is_discovery, is_reading
from hey_reachy.abilities.sensors.record.retention import Retention
from hey_reachy.core.errors import LakeUnavailable, Notice
from hey_reachy.core.threads import Loop

MOST_PAYLOAD_BYTES = 16_384
# A question empties the inbox itself, so batches can be rare, which spares a memory card.
BATCH_SECONDS = 60.0
BATCH_MESSAGES = 5000
FORGET_SECONDS = 3600.0


class Recorder:
    def __init__(
        self,
        lake_file: Path,
        retention: Retention,
        own_topics: Collection[str],
        ask_again: Callable[[], None],
    ) -> None:
        """`ask_again` has the broker send what was left with it."""
        self._inbox = Inbox(lake_file)
        try:
            self._connection = self._inbox.open()
        except (OSError, sqlite3.Error) as error:
            problem = f"Cannot record sensors: {error}. Check REACHY_DATA_DIR."
            raise LakeUnavailable(problem) from error
        self._retention = retention
        self._own_topics = own_topics
        self._waiting = 0
        self._notice = Notice()
        self._is_owed = False
        self._ask_again = ask_again
        self._forget_at = 0.0
        self._loop = Loop("Sensors", self._move_on, retry_seconds=BATCH_SECONDS)
        self._loop.start()

    def receive(self, topic: str, payload: bytes, _expiry_seconds: int | None) -> bool:
        """False leaves the message with the broker, which sends it again at the next connection."""
        is_wanted = is_reading(topic) or is_discovery(topic)
        if topic in self._own_topics or not is_wanted or not payload.strip():
            return True
        if len(payload) > MOST_PAYLOAD_BYTES:
            self._notice.warn(f"Sensors: a message on {topic} was left out, as it is over 16 KB.")
            return True
        try:
            Inbox.put(self._connection, topic, payload)
        except sqlite3.Error as error:
            self._notice.warn(f"Sensors: readings cannot be stored ({error}). Check the disk.")
            self._is_owed = True
            return False
        self._waiting += 1
        if self._waiting >= BATCH_MESSAGES:
            self._waiting = 0
            self._loop.nudge()
        return True

    def close(self) -> None:
        """Close the broker's connection first."""
        self._loop.close()
        self._connection.close()

    def _move_on(self) -> float:
        """After a failure, new readings wait in the inbox."""
        self._inbox.empty_into_lake()
        if time.monotonic() >= self._forget_at:
            self._retention.apply()
            self._forget_at = time.monotonic() + FORGET_SECONDS
        if self._is_owed:
            self._is_owed = False
            self._ask_again()
        return BATCH_SECONDS
