"""The page's routes for emotions."""

from fastapi import APIRouter

from hey_reachy.core.serving import Name
from hey_reachy.features.emotions.library import Emotions
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Task


def add_routes(api: APIRouter, emotions: Emotions, queue: Queue) -> None:
    @api.get("/emotions")
    def listed() -> list[str]:
        return list(emotions)

    @api.post("/emotions")
    def play(name: Name) -> None:
        queue.submit(Request("text", name, Task.of_call("play_emotion", name=name)))
