"""The page's web application: its shell, and what each feature adds."""

from functools import partial
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.core.parts import Parts
from hey_reachy.core.redaction import without_secrets
from hey_reachy.features.folders import files_named, modules_named
from hey_reachy.features.page import login, routes
from hey_reachy.features.page.guard import Guard
from hey_reachy.features.page.live import Conversation, Live


def web_app(parts: Parts, guard: Guard, conversation: Conversation) -> FastAPI:
    api, scripts = FastAPI(openapi_url=None), files_named("page.js")
    for file in (each for each in (routes, *modules_named("page")) if hasattr(each, "add_routes")):
        parts.call(partial(file.add_routes, added := APIRouter()))
        api.include_router(added, prefix="/api")
    parts.call(partial(login.add_routes, api.router, guard))
    api.websocket("/api/live")(parts.call(partial(Live, conversation)).stream)

    @api.get("/sections.js")
    def sections() -> Response:
        imports = "".join(f'import {name}_ from "./sections/{name}.js";' for name in scripts)
        listed = ", ".join(f"{name}_" for name in scripts)
        return Response(
            f"{imports} export default [{listed}].flat();", media_type="text/javascript"
        )

    @api.get("/sections/{name}.js")
    def section(name: str) -> Response:
        return FileResponse(scripts[name]) if name in scripts else Response(status_code=404)

    @api.exception_handler(AssistantError)
    def refuse(_: Request, error: AssistantError) -> Response:
        refusal = {"detail": without_secrets(str(error)), "field": getattr(error, "field", "")}
        return JSONResponse(refusal, 503 if isinstance(error, Unavailable) else 400)

    @api.exception_handler(RequestValidationError)
    def explain(_: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        detail = f"It {problem['msg'].partition(' ')[2]}." if "should" in problem["msg"] else ""
        return JSONResponse({"detail": detail or problem["msg"], "field": problem["loc"][-1]}, 422)

    api.mount("/", StaticFiles(directory=Path(__file__).with_name("static")))
    return api
