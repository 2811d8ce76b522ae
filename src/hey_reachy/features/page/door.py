"""The page's server. It stays open while the features start again, and requests wait meanwhile."""

import asyncio
import time

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from hey_reachy.core.serving import WebServer, listen_on
from hey_reachy.features.page.guard import Guard
from hey_reachy.features.page.settings import PageSettings
from hey_reachy.features.page.token import page_token

MOST_CONNECTIONS = 100
WAIT_SECONDS = 120.0
POLL_SECONDS = 0.05


class Door:
    def __init__(self, settings: PageSettings, *, is_an_app: bool) -> None:
        self.app: ASGIApp | None = None
        self.guard = Guard(
            self._pass_on, settings.ui_host, page_token(settings), is_an_app=is_an_app
        )
        self._server = WebServer(
            self.guard,
            listen_on(settings.ui_host, settings.ui_port, "Set UI_HOST or UI_PORT."),
            limit_concurrency=MOST_CONNECTIONS,
            ws_max_size=1024,
            ws_per_message_deflate=False,
        )
        self._server.start()

    def lead_to(self, app: ASGIApp | None) -> None:
        self.app = app

    def close(self) -> None:
        self._server.close()

    async def _pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        while not (app := self.app) and time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS)
        app = app or JSONResponse({"detail": "The assistant is still starting."}, 503)
        await app(scope, receive, send)
