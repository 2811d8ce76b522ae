"""The page's web application: its shell, its login, and what each feature adds."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, FastAPI, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.core.parts import Parts
from hey_reachy.core.redaction import without_secrets
from hey_reachy.features.folders import files_named, modules_named
from hey_reachy.features.page import routes
from hey_reachy.features.page.guard import LOGIN, cookie_for, is_same
from hey_reachy.features.page.live import Live

COOKIE_SECONDS = 90 * 86_400
WRONG_TOKEN_SECONDS = 1.0


def web_app(parts: Parts, live: Live, token: str) -> FastAPI:
    api, static = FastAPI(openapi_url=None), Path(__file__).with_name("static")
    for file in (routes, *modules_named("page")):
        parts.call(partial(file.add_routes, added := APIRouter()))
        api.include_router(added, prefix="/api")
    scripts = files_named("page.js")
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

    @api.get("/sections.js")
    def sections() -> Response:
        imports = "".join(f'import {name}_ from "./sections/{name}.js";' for name in scripts)
        listed = ", ".join(f"{name}_" for name in scripts)
        return Response(f"{imports} export default [{listed}];", media_type="text/javascript")

    @api.get("/sections/{name}.js")
    def section(name: str) -> Response:
        return FileResponse(scripts[name]) if name in scripts else Response(status_code=404)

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
