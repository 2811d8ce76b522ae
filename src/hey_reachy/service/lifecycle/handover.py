"""Serves the claim's Unix socket, which only this user can open. core/running.py is its client."""

import asyncio
import itertools
from collections import deque
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Body, FastAPI, Response
from fastapi.responses import StreamingResponse

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import Event, ToolFinished, WakeFinished, WakeStarted, event_line
from hey_reachy.core.running import MOST_CONNECTIONS, Hello, Verdict
from hey_reachy.core.serving import WebServer
from hey_reachy.devices.eyes.feature import the_camera
from hey_reachy.devices.robot.feature import the_daemon, the_robot
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.queue.queue import Queue
from hey_reachy.pipeline.queue.request import Request
from hey_reachy.pipeline.understanding.feature import the_router
from hey_reachy.wiring.app import App, Part

MOST_EVENTS = 1000
POLL_SECONDS = 0.02
POLLS_A_HEARTBEAT = 50


@Part
def handing_over(app: App) -> None:
    if not app.mode.claim:
        return
    api, mail = FastAPI(openapi_url=None), _Mail(the_queue(app))

    @api.post("/hello")
    def hello() -> Hello:
        is_simulated = bool(the_robot(app).state()["daemon"].get("simulated"))
        address, has_camera = the_daemon(app).address, not the_camera(app).is_off
        return Hello(address.url, is_simulated, has_camera, app.whole.stuck_parts())

    @api.post("/probe/{device}")
    def probe(device: str) -> Verdict:
        try:
            return app.whole.probes[device]()
        except Unavailable as error:
            return "fail", str(error)

    @api.post("/ask")
    def ask(
        text: Annotated[str, Body()], profile: Annotated[str | None, Body()] = None
    ) -> Response:
        return StreamingResponse(mail.events_of(the_router(app).typed(text, profile)))

    # With a copy of the socket, so that the claim outlasts this server.
    server = WebServer(api, app.mode.claim.dup(), ws="none", limit_concurrency=MOST_CONNECTIONS)
    app.when_ready(app.keep(server).start)
    app.subscribe(mail.notice)


class _Mail:
    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._mail: dict[str | int, deque[Event]] = {}
        self._running: str | int = ""

    def notice(self, event: Event) -> None:
        if isinstance(event, WakeStarted):
            self._running = event.request_id
        if isinstance(event, WakeStarted | ToolFinished | WakeFinished):
            self._mail.get(getattr(event, "request_id", self._running), deque()).append(event)

    async def events_of(self, request: Request) -> AsyncIterator[str]:
        mail = self._mail[request.id] = deque(maxlen=MOST_EVENTS)
        try:
            self._queue.submit(request)
            for polls in itertools.count(1):
                while mail:
                    yield f"{event_line(event := mail.popleft())}\n"
                    if isinstance(event, WakeFinished):
                        return
                if polls % POLLS_A_HEARTBEAT == 0:
                    yield "\n"  # so that the caller learns that we are still there
                await asyncio.sleep(POLL_SECONDS)
        finally:
            request.stop.set()  # as after Ctrl-C in the caller
            del self._mail[request.id]
