import json
import sqlite3
import time
from contextlib import closing
from unittest.mock import patch

import duckdb
import pytest

from hey_reachy.abilities.sensors.files.importing import import_file
from hey_reachy.abilities.sensors.lake import Lake
from hey_reachy.abilities.sensors.record import retention
from hey_reachy.abilities.sensors.record.inbox import Inbox
from hey_reachy.abilities.sensors.record.readings import fields_of
from hey_reachy.abilities.sensors.record.retention import Retention, coming_pruning
from hey_reachy.abilities.sensors.stores.local import LocalStore
from hey_reachy.abilities.sensors.stores.store import Query


@pytest.mark.parametrize(
    ("payload", "fields"),
    [
        (b"21.5", {"value": 21.5}),
        (b"ON", {"value": "ON"}),
        (b"unavailable", {"value": None}),
        (
            b'{"contact": true, "battery": "97", "id": "007"}',
            {"contact": True, "battery": 97, "id": "007"},
        ),
        (b'{"Time": "now", "ENERGY": {"Power": 5}}', {"reported_time": "now", "energy_power": 5}),
        (b'{"a": NaN, "b": [[]], "\\"; DROP": "\\ud800"}', {"a": None, "b": "[[]]", "drop": "?"}),
    ],
)
def test_messages_as_devices_send_them(payload, fields):
    assert fields_of(payload) == fields


@pytest.fixture
def record(tmp_path):
    """Gives all the rows so far, the oldest first."""
    inbox = Inbox(tmp_path / "lake.duckdb")

    def record(*payloads):
        with closing(inbox.open()) as connection:
            for payload in payloads:
                Inbox.put(connection, "home/hall", json.dumps(payload).encode())
        return Lake(LocalStore(tmp_path / "lake.duckdb")).query(Query("home_hall", 1000))["data"][
            ::-1
        ]

    return record


def test_new_fields_become_columns_and_a_new_type_loses_nothing(record):
    record({"level": 1.5})

    rows = record({"level": "high", "wet": True}, {"level": None})

    assert [(row["level"], row["wet"]) for row in rows] == [
        ("1.5", None),
        ("high", True),
        (None, None),
    ]


def test_a_kill_between_storing_and_clearing_doubles_nothing(record, tmp_path):
    record(1)
    with closing(sqlite3.connect(tmp_path / "lake.inbox")) as inbox, inbox:
        inbox.execute("INSERT INTO messages VALUES (1, 0, 'home/hall', x'31')")

    assert [row["value"] for row in record(2)] == [1, 2]


def test_old_readings_are_forgotten(record, tmp_path, monkeypatch):
    with patch("hey_reachy.abilities.sensors.record.inbox.time.time", return_value=1e9):
        record(1)
    record(2)
    monkeypatch.setattr(retention, "NOTICE_SECONDS", 0)
    keeping = Retention(tmp_path / "lake.duckdb", bool, days=30)
    with patch("time.time", return_value=time.time() + 100 * 86_400):  # the clock jumps
        keeping.apply()  # it tells
        keeping.apply()

    assert [row["value"] for row in record()] == [2]


def test_a_lake_past_its_size_limit_loses_its_oldest_readings_a_day_after_it_says_so(
    record, tmp_path, caplog
):
    def kept_after_a_start():
        Retention(tmp_path / "lake.duckdb", bool, days=0, limit_mb=0.001).apply()
        return [row["value"] for row in record()]

    record(*range(30))
    assert kept_after_a_start() == kept_after_a_start() == list(range(30))
    assert "raise SENSOR_LIMIT_MB" in caplog.text
    assert "will be deleted" in coming_pruning(tmp_path / "lake.duckdb")[0]
    with patch("time.time", return_value=time.time() + 86_401):
        kept = kept_after_a_start()
    assert (0 in kept, kept[-1]) == (False, 29)


def test_nothing_is_deleted_until_the_owner_has_been_told_aloud(record, tmp_path, monkeypatch):
    monkeypatch.setattr(retention, "NOTICE_SECONDS", 0)
    record(*range(30))
    unheard = []
    keeping = Retention(tmp_path / "lake.duckdb", unheard.append, days=0, limit_mb=0.001)
    for _ in range(3):
        keeping.apply()

    assert (len(record()), len(unheard)) == (30, 3)
    assert "will be deleted" in keeping.notices[0]


def test_imports_are_never_pruned_and_push_no_reading_out(record, tmp_path, monkeypatch):
    monkeypatch.setattr(retention, "NOTICE_SECONDS", 0)
    record(1, 2)
    (old := tmp_path / "old.csv").write_text("time,topic,value\n2001-01-01 10:00,home/hall,0\n")
    duckdb.sql("SELECT random() AS n FROM range(400000)").write_parquet(
        str(tmp_path / "big.parquet")
    )
    import_file(tmp_path / "lake.duckdb", old, "Home_Hall")
    import_file(tmp_path / "lake.duckdb", tmp_path / "big.parquet", "big")

    for _ in ("it tells", "it deletes"):
        Retention(tmp_path / "lake.duckdb", bool, days=30, limit_mb=2).apply()
    assert [row["value"] for row in record()] == [0, 1, 2]
    for _ in ("it tells", "it deletes"):
        Retention(tmp_path / "lake.duckdb", bool, days=30, limit_mb=0.001).apply()
    assert [row["value"] for row in record()] == [0, 2]
