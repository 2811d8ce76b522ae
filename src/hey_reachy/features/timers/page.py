"""The page's routes for timers."""

from typing import Any

from fastapi import APIRouter

from hey_reachy.core.serving import Name
from hey_reachy.features.timers.store import Timers
from hey_reachy.features.timers.talk import name_of


def add_routes(api: APIRouter, timers: Timers) -> None:
    @api.get("/timers")
    def listed() -> list[dict[str, Any]]:
        return [
            {"id": each.id, "name": name_of(each), "seconds_left": timers.seconds_left(each)}
            for each in timers.all()
        ]

    @api.delete("/timers")
    def cancel(id: Name) -> None:
        timers.remove(id)
