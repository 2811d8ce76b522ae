"""The page's routes for dances."""

from fastapi import APIRouter

from hey_reachy.core.serving import Name
from hey_reachy.features.dances.library import dance_names
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Task


def add_routes(api: APIRouter, queue: Queue) -> None:
    @api.get("/dances")
    def listed() -> list[str]:
        return dance_names()

    @api.post("/dances")
    def play(name: Name) -> None:
        queue.submit(Request("text", name, Task.of_call("dance", move=name)))
