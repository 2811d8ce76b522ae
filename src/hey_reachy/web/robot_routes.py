"""The routes that drive the robot, or show what it senses."""

import json
import subprocess
import threading
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Response
from pydantic import SecretStr

from hey_reachy.body.dances import dance_names
from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import MuteChanged
from hey_reachy.core.redaction import without_secrets
from hey_reachy.lake.store import Query
from hey_reachy.loop.request import Request
from hey_reachy.skills.sensors.tools import span_of
from hey_reachy.web.live import MOST_REQUEST_CHARS
from hey_reachy.web.parts import Parts

DOCTOR_SECONDS = 600
PLOTTED_ROWS = 500

Text = Annotated[str, Body(embed=True, max_length=MOST_REQUEST_CHARS)]


def robot_routes(parts: Parts) -> APIRouter:
    routes = APIRouter()

    def submit(request: Request) -> dict[str, str | int]:
        parts.worker.submit(request)
        return {"request_id": request.id}

    @routes.post("/ask")
    def ask(text: Annotated[str, Body(embed=True)]) -> dict[str, str | int]:
        return submit(Request("text", text.strip(), parts.router.spoken(text)))

    @routes.post("/stop")
    def stop() -> None:
        parts.worker.stop_everything()

    @routes.put("/mute")
    def mute(muted: Annotated[bool, Body(embed=True)]) -> None:
        parts.mute.set(muted=muted)
        parts.events.publish(MuteChanged(muted=muted))

    @routes.get("/moves")
    def moves() -> dict[str, list[str]]:
        return {"emotions": list(parts.router.emotion_names), "dances": dance_names()}

    @routes.post("/moves/{kind}")
    def play(kind: Literal["emotions", "dances"], name: Text) -> dict[str, str | int]:
        tool, key = ("dance", "move") if kind == "dances" else ("play_emotion", "name")
        return submit(Request("text", name, parts.router.call(tool, **{key: name})))

    @routes.get("/camera")
    def camera() -> Response:
        return Response(parts.camera.fresh_frame().jpeg(), media_type="image/jpeg")

    @routes.get("/tables")
    def tables() -> dict[str, Any]:
        return parts.lake.tables()

    @routes.get("/readings")
    def readings(table: str, period: str = "") -> dict[str, Any]:
        rows = parts.lake.query(Query(table, PLOTTED_ROWS, span=span_of(period)))
        return parts.lake.schema(table) | rows

    return routes


def care_routes(parts: Parts) -> APIRouter:
    routes, one_doctor = APIRouter(), threading.Lock()

    @routes.get("/settings")
    def settings() -> dict[str, str]:
        return {name.upper(): _for_showing(value) for name, value in parts.settings}

    @routes.post("/doctor")
    def doctor() -> list[Any]:
        """In a process of its own, as it loads every model again."""
        command = [*parts.program, "doctor", "--json"]
        if not one_doctor.acquire(blocking=False):
            raise Unavailable("The checks are running already.")
        try:
            done = subprocess.run(
                [*command, "--robot-name", parts.settings.robot_name],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=DOCTOR_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Unavailable(f"The checks did not finish: {error}") from error
        finally:
            one_doctor.release()
        if not done.stdout:
            raise Unavailable(
                f"The checks did not run: {done.stderr[-300:].decode(errors='replace')}"
            )
        return [json.loads(line) for line in done.stdout.splitlines()]

    return routes


def _for_showing(value: object) -> str:
    match value:
        case SecretStr():
            return "set, and kept secret"
        case Address():
            return without_secrets(value.url)
        case tuple():
            return ", ".join(map(str, value))
        case bool():
            return "on" if value else "off"
    return "" if value is None else without_secrets(str(value))
