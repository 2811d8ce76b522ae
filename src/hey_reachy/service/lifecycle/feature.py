"""Looks after our programs, feeds systemd's watchdog, and starts the assistant at boot."""

import logging
import os
import re
import socket
import subprocess
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import httpx
from fastapi import APIRouter, Body

from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import Event, Outcome, WakeFinished
from hey_reachy.devices.robot.feature import the_daemon
from hey_reachy.launcher.assets import Assets
from hey_reachy.service.lifecycle.commands import unit_file, write_unit
from hey_reachy.service.lifecycle.handover import handing_over
from hey_reachy.wiring.app import App, Feature, Part, the_children

log = logging.getLogger(__name__)

APP_NAME = "hey_reachy"
ANSWER_SECONDS = 20


@Part
def _looking_after(app: App) -> None:
    """A program of ours that has died is started again. All are probed after a failed wake."""

    def notice(event: Event) -> None:
        if isinstance(event, WakeFinished) and event.outcome in (Outcome.FAILED, Outcome.TIMED_OUT):
            the_children(app).suspect()

    if app.mode.is_live:
        app.repeat("The services", the_children(app).look_after)
        app.subscribe(notice)


@Part
def telling_systemd(app: App) -> None:
    def feed(pause: float) -> float:
        if stuck := app.whole.stuck_parts():
            log.error("The %s is stuck, so systemd will start the assistant again.", stuck[0])
        else:
            _send("WATCHDOG=1", address)
        return pause

    if app.mode.is_live and (address := os.environ.get("NOTIFY_SOCKET", "")):
        app.when_ready(partial(_send, "READY=1", address))
        app.on_stop(partial(_send, "STOPPING=1", address))
        if microseconds := int(os.environ.get("WATCHDOG_USEC", 0)):
            app.repeat("The watchdog", partial(feed, microseconds / 3e6))


def _send(message: str, address: str) -> None:
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.settimeout(1)
            sender.sendto(message.encode(), re.sub("^@", "\0", address))
    except OSError as error:
        log.warning("Cannot tell systemd %s: %s.", message, error)


@dataclass(frozen=True)
class StartupApp:
    daemon: Address

    def is_on(self) -> bool:
        return bool(self._ask("GET")["startup_app"] == APP_NAME)

    def switch(self, *, on: bool) -> None:
        if on != self.is_on():  # another app's place is left alone
            self._ask("PUT", {"startup_app": APP_NAME if on else None})

    def _ask(self, method: str, body: object = None) -> Any:
        url = f"{self.daemon.url}/api/apps/startup-app"
        try:
            answer = httpx.request(method, url, json=body, timeout=ANSWER_SECONDS, trust_env=False)
            return answer.raise_for_status().json()
        except httpx.HTTPError as error:
            raise Unavailable("The robot did not take that. Set it in its dashboard.") from error


@dataclass(frozen=True)
class Service:
    assets: Assets

    def is_on(self) -> bool:
        unit = unit_file(self.assets.settings)
        return any(unit.parent.glob(f"*.wants/{unit.name}"))

    def switch(self, *, on: bool) -> None:
        unit, own = unit_file(self.assets.settings), ["--user"] * (os.geteuid() != 0)
        if on and not unit.exists():  # the owner's may have flags of its own
            write_unit(self.assets, ["--ui"])
        if on and own:
            _run("loginctl", "enable-linger")  # or it would start only at a login
        _run("systemctl", *own, "enable" if on else "disable", unit.name)


def _run(*command: str) -> None:
    try:
        subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=ANSWER_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise Unavailable(
            f"That needs systemd, and `{' '.join(command)}` failed. Run it to see why."
        ) from error


def _add_routes(app: App, api: APIRouter) -> None:
    """It starts as the robot's start-up app, or else as a service."""
    boot = StartupApp(the_daemon(app).address) if app.mode.lent_robot else Service(app.assets)

    @api.get("/boot")
    def is_on() -> bool:
        return boot.is_on()

    @api.put("/boot")
    def switch(on: Annotated[bool, Body(embed=True)]) -> None:
        boot.switch(on=on)


LIFECYCLE = Feature(parts=[_looking_after, handing_over, telling_systemd], routes=[_add_routes])
