"""The page's routes for sensor tables."""

from typing import Any

from fastapi import APIRouter

from hey_reachy.features.lake.queries import Lake
from hey_reachy.features.lake.spans import span_of
from hey_reachy.features.lake.store import Query

PLOTTED_ROWS = 500


def add_routes(api: APIRouter, lake: Lake) -> None:
    @api.get("/tables")
    def tables() -> dict[str, Any]:
        return lake.tables()

    @api.get("/readings")
    def readings(table: str, period: str = "") -> dict[str, Any]:
        return lake.schema(table) | lake.query(Query(table, PLOTTED_ROWS, span=span_of(period)))
