import json

import duckdb
import pytest

from hey_reachy.abilities.sensors.lake import Lake
from hey_reachy.abilities.sensors.stores.local import LocalStore
from hey_reachy.abilities.sensors.stores.store import Query
from tests.support.product import wakes_of
from tests.support.scripted_model import calls


@pytest.fixture
def rows(tmp_path):
    return lambda **how: Lake(LocalStore(tmp_path / "lake.duckdb")).query(Query("climate", **how))[
        "data"
    ]


def test_the_demo_is_marked_as_sample_data_and_can_be_exported(product, tmp_path):
    made = product.command("lake", "demo")
    listed = json.loads(product.command("lake", "tables", "--json").stdout)
    rows = json.loads(product.command("lake", "query", "sample_climate", "--json").stdout)
    exported = product.command("lake", "export", "sample_climate", "up.parquet")

    assert "SAMPLE" in made.stdout
    assert [each["table"] for each in listed["tables"]] == ["sample_climate", "sample_water_leaks"]
    assert [row["origin"] for row in rows["data"]] == ["sample"] * 20
    assert "`time` timestamp, `room` string" in exported.stdout
    assert len(duckdb.read_parquet(str(tmp_path / "up.parquet"))) == 144


def test_five_thousand_rows_are_cut_with_a_visible_note(product, model, tmp_path):
    (tmp_path / "many.csv").write_text("n,room\n" + "".join(f"{n},hall\n" for n in range(5000)))
    product.command("lake", "import", "many.csv", "--table", "many")
    model.script(calls("query_iot_data", table="many", limit=5000))

    [wake] = wakes_of(product.command("ask", "--json", "go on"))

    told = model.chats[-1]["messages"][-1]["content"]
    assert wake["tools"][0]["ok"]
    assert len(told) < 6200
    assert "cut" in told.lower()
