"""The page's routes for sensor tables."""

from typing import Any

from fastapi import APIRouter

from hey_reachy.abilities.sensors.lake import Lake
from hey_reachy.abilities.sensors.record.retention import Retention
from hey_reachy.abilities.sensors.stores.store import Query, span_of

PLOTTED_ROWS = 500
MOST_LINES = 6  # a column with more values than this does not tell sensors apart


def add_routes(api: APIRouter, lake: Lake, retention: Retention) -> None:
    @api.get("/pruning")
    def pruning() -> list[str]:
        return retention.notices

    @api.get("/tables")
    def tables() -> dict[str, Any]:
        return lake.tables()

    @api.get("/readings")
    def readings(table: str, period: str = "") -> dict[str, Any]:
        columns = [
            {
                "name": each["name"],
                "type": each["type"],
                "labels": sorted(map(str, each["samples"])),
            }
            for each in lake.schema(table, samples=MOST_LINES + 1)["columns"]
        ]
        return {"columns": columns} | lake.query(Query(table, PLOTTED_ROWS, span=span_of(period)))
