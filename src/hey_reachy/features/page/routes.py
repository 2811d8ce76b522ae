"""The routes that belong to no one feature: asking, stopping and muting."""

from typing import Annotated

from fastapi import APIRouter, Body

from hey_reachy.features.mute.switch import MuteSwitch
from hey_reachy.features.planning.routing import Router
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.tools.persona import Personas
from hey_reachy.language.locale import table


def add_routes(
    api: APIRouter, router: Router, queue: Queue, switch: MuteSwitch, personas: Personas
) -> None:
    @api.post("/ask")
    def ask(text: Annotated[str, Body(embed=True)]) -> dict[str, str | int]:
        queue.submit(request := router.typed(text))
        return {"request_id": request.id}

    @api.get("/suggestions")
    def suggestions() -> list[str]:
        """Only what the profile in use can do."""
        offered = table("replies")["suggestions"].items()
        return [words for tool, words in offered if personas.current().name_for(tool)]

    @api.post("/stop")
    def stop() -> None:
        queue.stop_everything()

    @api.put("/mute")
    def mute(muted: Annotated[bool, Body(embed=True)]) -> None:
        switch.set(muted=muted)
