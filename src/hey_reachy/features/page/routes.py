"""The routes that belong to no one feature: asking, stopping, muting, the settings and `doctor`."""

import json
import subprocess
import threading
from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import SecretStr

from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import Unavailable
from hey_reachy.core.redaction import without_secrets
from hey_reachy.core.settings import AllSettings
from hey_reachy.features.mute.switch import MuteSwitch
from hey_reachy.features.planning.routing import Router
from hey_reachy.features.queue.queue import Queue
from hey_reachy.launcher.assets import Assets

DOCTOR_SECONDS = 600


def add_routes(
    api: APIRouter,
    settings: AllSettings,
    assets: Assets,
    router: Router,
    queue: Queue,
    switch: MuteSwitch,
) -> None:
    one_doctor = threading.Lock()

    @api.post("/ask")
    def ask(text: Annotated[str, Body(embed=True)]) -> dict[str, str | int]:
        queue.submit(request := router.typed(text))
        return {"request_id": request.id}

    @api.post("/stop")
    def stop() -> None:
        queue.stop_everything()

    @api.put("/mute")
    def mute(muted: Annotated[bool, Body(embed=True)]) -> None:
        switch.set(muted=muted)

    @api.get("/settings")
    def shown() -> dict[str, str]:
        return {name: _for_showing(value) for name, value in settings.values().items()}

    @api.post("/doctor")
    def doctor() -> list[Any]:
        """In a process of its own, as it loads every model again."""
        command = [*assets.program, "doctor", "--json"]
        if not one_doctor.acquire(blocking=False):
            raise Unavailable("The checks are running already.")
        try:
            done = subprocess.run(
                [*command, "--robot-name", assets.settings.robot_name],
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
