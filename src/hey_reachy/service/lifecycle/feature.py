"""Looks after our programs, feeds systemd's watchdog, and lets other commands in."""

import logging
import os
import re
import socket
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Body

from hey_reachy.core.events import Event, Outcome, WakeFinished
from hey_reachy.devices.robot.feature import the_daemon
from hey_reachy.service.lifecycle.boot import Service, StartupApp
from hey_reachy.service.lifecycle.handover import handing_over
from hey_reachy.wiring.app import App, Feature, Part, the_children

log = logging.getLogger(__name__)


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


def _add_routes(app: App, api: APIRouter) -> None:
    boot = StartupApp(the_daemon(app).address) if app.mode.lent_robot else Service(app.assets)

    @api.get("/boot")
    def is_on() -> bool:
        return boot.is_on()

    @api.put("/boot")
    def switch(on: Annotated[bool, Body(embed=True)]) -> None:
        boot.switch(on=on)


LIFECYCLE = Feature(parts=[_looking_after, handing_over, telling_systemd], routes=[_add_routes])
