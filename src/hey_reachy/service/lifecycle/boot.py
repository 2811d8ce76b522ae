"""Starting at boot: as the robot's start-up app, or else as a service."""

import os
import subprocess
from dataclasses import dataclass
from typing import Any

import httpx

from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import Unavailable
from hey_reachy.launcher.assets import Assets
from hey_reachy.service.lifecycle.commands import unit_file, write_unit

APP_NAME = "hey_reachy"
ANSWER_SECONDS = 20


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
