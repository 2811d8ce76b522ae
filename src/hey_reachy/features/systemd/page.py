"""The page's routes for starting at boot."""

from typing import Annotated

from fastapi import APIRouter, Body

from hey_reachy.core.mode import Mode
from hey_reachy.features.robot.daemon import Daemon
from hey_reachy.features.systemd.boot import Service, StartupApp
from hey_reachy.launcher.assets import Assets


def add_routes(api: APIRouter, mode: Mode, assets: Assets, daemon: Daemon) -> None:
    boot = StartupApp(daemon.address) if mode.lent_robot else Service(assets)

    @api.get("/boot")
    def is_on() -> bool:
        return boot.is_on()

    @api.put("/boot")
    def switch(on: Annotated[bool, Body(embed=True)]) -> None:
        boot.switch(on=on)
