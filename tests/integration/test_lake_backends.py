"""One contract for all three back ends. botocore checks every request that we send to AWS."""

import threading
import time
from contextlib import closing

import duckdb
import pytest
from botocore import handlers

from hey_reachy.abilities.sensors.files.importing import import_file
from hey_reachy.abilities.sensors.lake import open_lake
from hey_reachy.abilities.sensors.settings import LakeSettings
from hey_reachy.abilities.sensors.stores.database import LakeError
from hey_reachy.abilities.sensors.stores.store import Query, span_of
from hey_reachy.core.errors import LakeUnavailable
from tests.support.aws_lake import AwsLake
from tests.support.processes import free_port

TABLES = {
    "climate": """SELECT time::TIMESTAMPTZ AS time, room, temperature::DOUBLE AS temperature, wet
    FROM (VALUES
        ('2026-01-04 23:00Z', 'kitchen', 19, false), ('2026-01-05 10:00Z', 'kitchen', 21.5, true),
        ('2026-01-05 11:00Z', 'kitchen', 22.5, false), ('2026-01-05 10:30Z', 'hall', 9, false),
        ('2026-01-05 11:30Z', 'hall', NULL, false), ('2026-01-05 12:00Z', 'o''clock', 1, false)
    ) AS rows(time, room, temperature, wet)""",
    "gas": """SELECT TIMESTAMPTZ '2026-01-05 00:00Z' + to_hours(n) AS time, 100 + 2 * n AS reading
        FROM range(5) AS hours(n)""",
}
ATHENA = {"athena_catalog": "s3tablescatalog/home", "athena_database": "sensors"}


@pytest.fixture
def aws(monkeypatch):
    with closing(AwsLake(TABLES)) as server, monkeypatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", server.url)
        patch.setattr(
            handlers, "BUILTIN_HANDLERS", handlers.BUILTIN_HANDLERS + server.botocore_handlers()
        )
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield server
    time.tzset()


@pytest.fixture(params=["local", "athena", "lambda"])
def lake(request, aws, tmp_path):
    settings = LakeSettings(datalake_backend=request.param, reachy_data_dir=tmp_path, **ATHENA)
    for name, rows in TABLES.items() if request.param == "local" else ():
        duckdb.sql(rows).write_parquet(str(tmp_path / "rows.parquet"))
        import_file(settings.lake_file, tmp_path / "rows.parquet", name)
    return open_lake(settings)


def test_rows_come_newest_first_with_a_note_when_cut(lake):
    result = lake.query(Query("climate", where="room = 'kitchen' AND temperature > 10"))
    assert [row["temperature"] for row in result["data"]] == [22.5, 21.5, 19]
    assert (result["row_count"], "note" in result) == (3, False)
    assert "Cut at 2 rows" in lake.query(Query("climate", 2))["note"]
    assert lake.query(Query("climate", where="room = 'o''clock'"))["row_count"] == 1
    assert lake.query(Query("climate", where="room = 'attic'")) == {"data": [], "row_count": 0}


@pytest.mark.parametrize(
    ("aggregate", "column", "values"),
    [
        ("latest", "temperature", [9, 22.5]),
        ("min", "temperature", [9, 21.5]),
        ("max", "temperature", [9, 22.5]),
        ("average", "temperature", [9, 22]),
        ("sum", "temperature", [9, 44]),
        ("count", "", [2, 2]),
        ("count", "wet", [0, 1]),
        ("count", "temperature > 22", [0, 1]),
    ],
)
def test_aggregates_by_group_in_a_period(lake, aggregate, column, values):
    query = Query(
        "climate",
        20,
        "room IN ('hall', 'kitchen')",
        aggregate,
        column,
        "room",
        span_of("2026-01-05"),
    )

    assert [row[aggregate] for row in lake.query(query)["data"]] == values


def test_days_and_meters(lake):
    days = lake.query(Query("climate", aggregate="count", group_by="day"))["data"]
    assert [(row["day"], row["count"]) for row in days] == [("2026-01-04", 1), ("2026-01-05", 5)]
    assert lake.query(Query("gas", aggregate="used"))["data"] == [
        {"used": 8, "read_as": "total", "readings": 5}
    ]


def test_no_readings_are_not_zero(lake):
    [row] = lake.query(Query("gas", aggregate="sum", span=span_of("2020-01-01")))["data"]

    assert row == {"sum": None, "readings": 0}


def test_mistakes_are_refused_with_the_known_names(lake):
    with pytest.raises(LakeError, match="The tables are: climate, gas"):
        lake.query(Query("weather"))
    with pytest.raises(LakeError, match="time, room, temperature"):
        lake.query(Query("climate", where="humidity > 3"))
    with pytest.raises(LakeError, match="not allowed"):
        lake.query(Query("climate", where="temperature IN (SELECT reading FROM gas)"))


def test_athena_stops_a_query_that_scans_too_much_or_is_no_longer_wanted(aws):
    lake = open_lake(LakeSettings(datalake_backend="athena", athena_scan_limit_mb=1, **ATHENA))
    aws.polls_before_the_end, cancel = 1000, threading.Event()
    cancel.set()
    with pytest.raises(LakeError, match="its wake ended"):
        lake.query(Query("gas"), cancel)
    aws.bytes_scanned = 2_000_000
    with pytest.raises(LakeError, match="ATHENA_SCAN_LIMIT_MB"):
        lake.query(Query("gas"))

    assert aws.stopped == ["0", "1"]


def test_the_lambda_gets_the_references_event(aws):
    open_lake(LakeSettings(datalake_backend="lambda")).query(Query("climate", 5, "room = 'hall'"))

    assert (aws.events[0], aws.events[-1]) == (
        {},
        {"table": "climate", "limit": 5, "where": "room = 'hall'"},
    )


@pytest.mark.parametrize("backend", ["athena", "lambda"])
def test_aws_out_of_reach_is_named(backend, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")

    with pytest.raises(LakeUnavailable, match="DATALAKE_REGION"):
        open_lake(LakeSettings(datalake_backend=backend, **ATHENA)).tables()


def test_discovery(lake):
    tables = lake.tables()["tables"]
    assert [(each["table"], each["row_count"]) for each in tables] == [("climate", 6), ("gas", 5)]
    assert all(each["last_ingestion"] for each in tables)
    room = lake.schema("Climate")["columns"][1]
    assert room == {"name": "room", "type": "VARCHAR", "samples": ["kitchen", "hall", "o'clock"]}


@pytest.mark.parametrize("lake", ["local", "athena"], indirect=True)
def test_a_comparison_of_mixed_types_means_the_same_everywhere(lake):
    counts = {
        "temperature > '20'": 2,
        "temperature IN ('9', 19)": 2,
        "temperature + 1 BETWEEN '20' AND '23'": 2,
        "temperature LIKE '21%'": 1,
        "wet = 1": 1,
        "wet = 'true'": 1,
        "room = 5 OR room > temperature": 0,
        "CAST(time AS DATE) = '2026-01-04'": 1,
    }
    assert {
        where: lake.query(Query("climate", where=where))["row_count"] for where in counts
    } == counts


def test_tables_are_listed_where_lake_formation_denies_the_metadata(aws):
    aws.denies_metadata = True
    tables = open_lake(LakeSettings(datalake_backend="athena", **ATHENA)).tables()["tables"]
    assert [tuple(each.values()) for each in tables] == [("climate", 6, None), ("gas", 5, None)]
