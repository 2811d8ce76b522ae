"""Importing, exporting, and the stored format."""

import json
from datetime import datetime

import duckdb
import pytest

from hey_reachy.abilities.sensors.files.column_types import Hints
from hey_reachy.abilities.sensors.files.importing import import_file
from hey_reachy.abilities.sensors.lake import Lake
from hey_reachy.abilities.sensors.stores.database import LakeError
from hey_reachy.abilities.sensors.stores.local import LocalStore
from hey_reachy.abilities.sensors.stores.store import Query
from hey_reachy.core.errors import LakeUnavailable

CLEAN = "time,room,heat\n2026-01-15 10:00:00,hall,1021.5\n2026-01-05 11:00:00,den,\n"
EPOCHS = [int(datetime(2026, 1, day, hour).timestamp()) for day, hour in ((15, 10), (5, 11))]


@pytest.fixture
def put(tmp_path):
    def put(text, name="rows.csv", **hints):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return import_file(tmp_path / "lake.duckdb", tmp_path / name, "climate", Hints(**hints))

    return put


@pytest.fixture
def rows(tmp_path):
    return lambda **how: Lake(LocalStore(tmp_path / "lake.duckdb")).query(Query("climate", **how))[
        "data"
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n", 2) + "   \n,,\n",
        "My log,,\n,,\n" + CLEAN.replace("den,", "den,unavailable"),
        "sep=;\ntime;room;heat\n15.01.2026 10:00;hall;1.021,5\n05.01.2026 11:00;den;\n",
        'time,room,heat\n1/15/2026 10:00 AM,hall,"1,021.5"\n1/5/2026 11:00 AM,den,#N/A\n',
        '"","time","room","heat"\n"1",2026-01-15 '
        '10:00,"hall",1021.5\n"2",2026-01-05 11:00,"den",NA\n',
        '"time" "room" "heat"\n"1" "2026-01-15 10:00" "hall" '
        '1021.5\n"2" "2026-01-05 11:00" "den" NA\n',
        "date\ttime\troom\theat\n2026-01-15\t10:00\thall\t1021.5\n2026-01-05\t11:00\tden\t\n",
        "time,room,heat\n{},hall,1021.5\n{},den,\n".format(*EPOCHS),
        "time,room,heat\n{}000,hall,1021.5\ntime,room,heat\n{}000,den,\n".format(*EPOCHS),
    ],
)
def test_files_as_people_have_them(put, rows, text):
    assert put(text) == 2
    assert [(row.pop("time")[:16], row) for row in rows()] == [
        ("2026-01-15T10:00", {"room": "hall", "heat": 1021.5}),
        ("2026-01-05T11:00", {"room": "den", "heat": None}),
    ]
    assert put(text) == 0


@pytest.mark.parametrize(
    ("values", "heat"),
    [("21.500;1\n2026-01-06;22.75;1", 21.5), ("21.500;0.5", 21.5), ("21.500;0,5", 21500)],
)
def test_a_files_other_values_tell_what_a_point_is(put, rows, values, heat):
    put(f"day;heat;rain\n2026-01-05;{values}\n")

    assert rows()[-1]["heat"] == heat


def test_names_and_units_in_more_header_rows_and_a_sum_below(put, rows):
    put("Date,Heat,Rain\n,[C],[mm]\n2026-01-05,20,1\n2026-01-06,21,2\nTotal,41,3\n")

    assert rows()[0] == {"Date": "2026-01-06", "Heat [C]": 21, "Rain [mm]": 2}


def put_column(put, cells, name="heat"):
    lines = (f"2026-01-05 10:00:00;{cell}\n" for cell in cells)
    put("".join([f"time;{name}\n", *lines]))


@pytest.mark.parametrize(
    ("cells", "column", "total", "is_warned"),
    [
        (["10,5", "22", "ERR", "11,5"], "heat", 44, True),
        (["10,5", "22", "off", "off", "off"], "heat", 32.5, False),
        (["1,021.5", "22", "about 7"], "heat", 1043.5, True),
        (["1,5"] * 5000 + ["ERR"], "heat", 7500, True),
        (["12.5 °C", "", "-2 °C"], "heat °C", 10.5, False),
        (["40,5%", "50%", "ERR"], "heat %", 90.5, True),
        (["950 W", "1.25 kW", "0", "5W"], "heat W", 2205, False),
        (["20 °C", "68 °F"], "heat", None, True),
        (["2 kWh", "3 guessed"], "heat", None, True),
    ],
)
def test_every_number_counts_or_the_import_says_so(
    put, rows, caplog, cells, column, total, is_warned
):
    put_column(put, cells)

    assert [*rows()[0]] == ["time", column]
    assert rows(aggregate="sum", column=column)[0]["sum"] == total
    assert ("figures will leave them out" in caplog.text) == is_warned


@pytest.mark.parametrize("cells", [["1st", "1st"], ["1.10", "1.2", "beta"], ["101", "102", "hall"]])
def test_labels_that_look_like_numbers_stay_as_written(put, rows, cells):
    put_column(put, cells)

    assert sorted(row["heat"] for row in rows()) == sorted(cells)


@pytest.mark.parametrize(
    "text", ["day,use_kwh\n,kWh\n{},2\n{},3", "day,use_kwh\n{},2 kWh\n{},3 kWh"]
)
def test_a_name_does_not_get_its_unit_twice(put, rows, text):
    put(text.format("2026-01-05", "2026-01-06"))

    assert rows()[0] == {"day": "2026-01-06", "use_kwh": 3}


def test_a_workbook_that_is_none_is_refused(put):
    with pytest.raises(LakeError, match="Save it as CSV"):
        put(CLEAN, "rows.xlsx")


def test_nested_json_lines(put, rows):
    put(json.dumps({"ts": EPOCHS[0], "air": {"heat": 21.5}}), "rows.jsonl")

    assert rows(aggregate="max", column="air_heat")[0]["max"] == 21.5


def test_a_later_file_may_bring_text_states_and_new_columns(put, rows):
    put("time,state\n2026-01-05,21.5\n")
    put("time,state,unit\n2026-01-06,on,\n2026-01-07,9,C\n")

    assert [row["state"] for row in rows(where="state > 10")] == ["21.5"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,room,heat\nsoon,den,19\n", "with times where an earlier import"),
        (CLEAN + "Later,,5\n", "'Later' is not written like the others"),
        (CLEAN + "2026-01-06,den,1,5\n2026-01-07,den,1\n2026-01-08,den,1\n", "more fields"),
        ("time,heat\n03/04/2026,1\n", "--date-format"),
        ("time;heat\n2026-01-05;21.500\n", "could be a decimal mark, or mark thousands"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        ("", "header"),
    ],
)
def test_a_failed_import_names_the_cause_and_changes_nothing(put, rows, text, cause):
    put(CLEAN)
    before = rows()

    with pytest.raises(LakeError, match=cause):
        put(text)
    assert rows() == before


def test_flags_settle_what_reads_two_ways(put, rows):
    put('day,rain\n03/04/2026,"1,234"\n', date_format="%m/%d/%Y", decimal=",")

    assert rows() == [{"day": "2026-03-04", "rain": 1.234}]


def test_a_lake_from_a_newer_release_is_left_alone(put, rows, tmp_path):
    put(CLEAN)
    with duckdb.connect(tmp_path / "lake.duckdb") as lake:
        lake.execute("UPDATE reachy.format SET version = 99")

    with pytest.raises(LakeUnavailable, match="newer release"):
        rows()


def test_an_import_that_does_not_fit_is_refused_and_leaves_no_trace(put, tmp_path):
    put(CLEAN)
    lake, big = tmp_path / "lake.duckdb", tmp_path / "big.parquet"
    duckdb.sql("SELECT random() AS n FROM range(400000)").write_parquet(str(big))

    with pytest.raises(LakeError, match="would pass SENSOR_LIMIT_MB=3"):
        import_file(lake, big, "big", limit_mb=3)
    assert [each["table"] for each in Lake(LocalStore(lake)).tables()["tables"]] == ["climate"]
    assert not lake.with_suffix(".import").exists()
    assert [import_file(lake, big, "big", limit_mb=6) for _ in range(2)] == [400_000, 0]
