"""Serves the page, on a thread of its own."""

import asyncio
import logging
import socket
import threading
from pathlib import Path
from typing import Annotated

import uvicorn
from fastapi import Body, FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.core.events import Event
from hey_reachy.core.redaction import without_secrets
from hey_reachy.web.guard import LOGIN, Guard, cookie_for, is_same
from hey_reachy.web.live import Live
from hey_reachy.web.owner_routes import memory_routes, profile_routes
from hey_reachy.web.parts import Parts
from hey_reachy.web.robot_routes import care_routes, robot_routes
from hey_reachy.web.token import page_token

log = logging.getLogger(__name__)

MOST_CONNECTIONS = 100
COOKIE_SECONDS = 90 * 86_400
WRONG_TOKEN_SECONDS = 1.0


class Page:
    """An event subscriber."""

    def __init__(self, parts: Parts) -> None:
        settings = parts.settings
        host, port = settings.ui_host, settings.ui_port
        token = page_token(settings)
        self._live = Live(parts)
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listening = socket.create_server((host, port), family=family)
        except OSError as error:
            raise Unavailable(
                f"Cannot serve the page on {host}:{port}: {error.strerror}. Set UI_HOST or UI_PORT."
            ) from error
        config = uvicorn.Config(
            Guard(_api(parts, self._live, token), host, token),
            log_config=None,
            lifespan="off",
            proxy_headers=False,
            limit_concurrency=MOST_CONNECTIONS,
            ws_max_size=1024,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([listening],), name="page", daemon=True
        )
        self._thread.start()
        link = Address("http", "127.0.0.1" if host in ("0.0.0.0", "::") else host, port).url
        log.info("The page is at %s", link if settings.ui_token else f"{link}/?token={token}")

    def __call__(self, event: Event) -> None:
        self._live(event)

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join(3)


def _api(parts: Parts, live: Live, token: str) -> FastAPI:
    api, static = FastAPI(openapi_url=None), Path(__file__).with_name("static")
    for routes in (robot_routes, care_routes, profile_routes, memory_routes):
        api.include_router(routes(parts), prefix="/api")
    api.websocket("/api/live")(live.stream)

    async def admits(given: str, response: Response) -> bool:
        if is_right := is_same(given.strip(), token):
            name, value = cookie_for(token)
            response.set_cookie(name, value, COOKIE_SECONDS, httponly=True, samesite="strict")
        else:
            await asyncio.sleep(WRONG_TOKEN_SECONDS)
        return is_right

    @api.api_route("/", methods=["GET", "HEAD"])
    async def shell(given: Annotated[str, Query(alias="token")] = "") -> Response:
        if not given:
            return FileResponse(static / "index.html")
        onward = RedirectResponse("./", 303)  # which takes the token out of the address bar
        await admits(given, onward)
        return onward

    @api.post(LOGIN)
    async def log_in(given: Annotated[str, Body(embed=True)], response: Response) -> None:
        if not await admits(given, response):
            raise HTTPException(403, "That is not the token.")

    @api.exception_handler(AssistantError)
    def refuse(_: Request, error: AssistantError) -> Response:
        status = 503 if isinstance(error, Unavailable) else 400
        return JSONResponse({"detail": without_secrets(str(error))}, status)

    @api.exception_handler(RequestValidationError)
    def explain(_: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        return JSONResponse({"detail": f"{problem['loc'][-1]}: {problem['msg']}."}, 422)

    api.mount("/", StaticFiles(directory=static))
    return api
