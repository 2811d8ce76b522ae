"""The page's routes for timers."""

from typing import Any

from fastapi import APIRouter

from hey_reachy.core.serving import Name
from hey_reachy.features.timers import talk
from hey_reachy.features.timers.ringing import Ringing
from hey_reachy.features.timers.store import Timers


def add_routes(api: APIRouter, timers: Timers, ringing: Ringing) -> None:
    @api.get("/timers")
    def listed() -> list[dict[str, Any]]:
        return [
            {
                "id": each.id,
                "name": talk.name_of(each),
                "seconds_left": timers.seconds_left(each),
                "when": talk.when_of(each) if each.paused_seconds is None else "paused",
            }
            for each in timers.all()
        ]

    @api.delete("/timers")
    def cancel(id: Name) -> None:
        timers.replace([each for each in timers.all() if each.id == id], [])

    @api.get("/ringing")
    def rings() -> list[str]:
        return list(map(talk.name_of, ringing.now))

    @api.delete("/ringing")
    def dismiss() -> None:
        ringing.dismiss()
