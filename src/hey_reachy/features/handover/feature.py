"""Serves the claim's Unix socket, which only this user can open. core/running.py is its client."""

import asyncio
import itertools
from collections import deque
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Body, FastAPI, Response
from fastapi.responses import StreamingResponse

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import Event, ToolFinished, WakeFinished, WakeStarted
from hey_reachy.core.instance import MOST_CONNECTIONS
from hey_reachy.core.json_lines import event_line
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.running import Hello, Verdict
from hey_reachy.core.serving import WebServer
from hey_reachy.features.eyes.camera import Camera
from hey_reachy.features.planning.routing import Router
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request
from hey_reachy.features.robot.connection import Robot
from hey_reachy.features.robot.daemon import Daemon

MOST_EVENTS = 1000
POLL_SECONDS = 0.02
POLLS_A_HEARTBEAT = 50


class HandoverFeature:
    def __init__(
        self,
        life: Lifetime,
        mode: Mode,
        router: Router,
        queue: Queue,
        daemon: Daemon,
        robot: Robot,
        camera: Camera,
    ) -> None:
        self._queue = queue
        self._mail: dict[str | int, deque[Event]] = {}
        self._running: str | int = ""
        if not mode.claim:
            return
        api = FastAPI(openapi_url=None)

        @api.post("/hello")
        def hello() -> Hello:
            is_simulated = bool(robot.state()["daemon"].get("simulated"))
            return Hello(daemon.address.url, is_simulated, not camera.is_off, life.stuck_parts())

        @api.post("/probe/{device}")
        def probe(device: str) -> Verdict:
            try:
                return life.probes[device]()
            except Unavailable as error:
                return "fail", str(error)

        @api.post("/ask")
        def ask(
            text: Annotated[str, Body()], profile: Annotated[str | None, Body()] = None
        ) -> Response:
            return StreamingResponse(self._events_of(router.typed(text, profile)))

        # With a copy of the socket, so that the claim outlasts this server.
        server = WebServer(api, mode.claim.dup(), ws="none", limit_concurrency=MOST_CONNECTIONS)
        life.when_ready(life.keep(server).start)
        life.subscribe(self._notice)

    def _notice(self, event: Event) -> None:
        if isinstance(event, WakeStarted):
            self._running = event.request_id
        if isinstance(event, WakeStarted | ToolFinished | WakeFinished):
            self._mail.get(getattr(event, "request_id", self._running), deque()).append(event)

    async def _events_of(self, request: Request) -> AsyncIterator[str]:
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
