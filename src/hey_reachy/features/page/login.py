"""The routes that let a browser in."""

import asyncio
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from hey_reachy.core.lasting import Lasting
from hey_reachy.core.mode import Mode
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.body.pushes import Pushes
from hey_reachy.features.page.guard import Guard, is_same
from hey_reachy.features.page.pairing import AntennaPairing, is_own_program
from hey_reachy.features.page.settings import PageSettings
from hey_reachy.features.queue.queue import Queue

COOKIE_SECONDS = 90 * 86_400
WRONG_TOKEN_SECONDS = 1.0


def add_routes(
    root: APIRouter,
    guard: Guard,
    mode: Mode,
    settings: PageSettings,
    lasting: Lasting,
    body: Mover,
    pushes: Pushes,
    queue: Queue,
) -> None:
    may_pair = bool(mode.lent_robot) and not settings.ui_token
    antennas = lasting.keep(AntennaPairing)

    def admit(response: Response) -> dict[str, Any]:
        guard.has_admitted = True
        response.set_cookie(
            guard.cookie, guard.key, COOKIE_SECONDS, httponly=True, samesite="strict"
        )
        return {"key": guard.key}

    async def is_the_token(given: str) -> bool:
        if not (is_right := is_same(given.strip(), guard.token)):
            await asyncio.sleep(WRONG_TOKEN_SECONDS)
        return is_right

    @root.api_route("/", methods=["GET", "HEAD"])
    async def shell(given: Annotated[str, Query(alias="token")] = "") -> Response:
        if not given:
            return FileResponse(Path(__file__).with_name("static") / "index.html")
        onward = RedirectResponse("./", 303)  # which takes the token out of the address bar
        if await is_the_token(given):
            admit(onward)
        return onward

    @root.post("/api/login")
    async def log_in(given: Annotated[str, Body(embed=True)], response: Response) -> dict[str, Any]:
        if not await is_the_token(given):
            raise HTTPException(403, "That is not the token.")
        return admit(response)

    @root.post("/api/pairing")
    def pair(
        by_antenna: Annotated[bool, Body(embed=True)], request: Request, response: Response
    ) -> dict[str, Any]:
        if may_pair and by_antenna:
            antennas.wait_for_a_push(body, pushes, queue)
            return admit(response)
        # Only once for each start, as a proxy of this user's may bring anyone.
        is_first = may_pair and not guard.has_admitted
        if is_first and request.client and is_own_program(request.client, settings.ui_port):
            return admit(response)
        return {"may_pair": may_pair}
