"""The `service install` command, and the systemd unit that it writes."""

import getpass
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.settings import DEFAULT_ROBOT_NAME, Settings
from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)

WATCHDOG_SECONDS = 60


def unit_file(settings: Settings, folder: Path | None = None) -> Path:
    suffix = "" if settings.robot_name == DEFAULT_ROBOT_NAME else f"-{settings.robot_name}"
    is_root = os.geteuid() == 0
    usual = Path("/etc") if is_root else platformdirs.user_config_path()
    folder = folder or usual / "systemd" / ("system" if is_root else "user")
    return folder.absolute() / f"reachy-assistant{suffix}.service"


def write_unit(assets: Assets, flags: Sequence[str], folder: Path | None = None) -> Path:
    file = unit_file(assets.settings, folder)
    try:
        for needed in (file.parent, assets.settings.reachy_data_dir):
            needed.mkdir(parents=True, exist_ok=True)
        file.write_text(_unit_text(assets, flags))
        file.chmod(0o644)
    except OSError as error:
        raise Unavailable(f"Cannot write {file}: {error.strerror}.") from error
    return file


def _unit_text(assets: Assets, flags: Sequence[str]) -> str:
    settings, is_root = assets.settings, os.geteuid() == 0
    # Other settings come from .env, as anyone may read a unit.
    environment = {
        "PATH": os.environ.get("PATH", os.defpath),
        "ROBOT_NAME": settings.robot_name,
        "REACHY_DATA_DIR": settings.reachy_data_dir.absolute(),
        "REACHY_MODELS_DIR": settings.reachy_models_dir.absolute(),
    }
    command = (_quoted(each).replace("$", "$$") for each in (*assets.program, "run", *flags))
    service = [
        *(["User=root"] if is_root else []),
        f"WorkingDirectory={str(assets.homes[0]).replace('%', '%%')}",
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()),
        f"ExecStart={' '.join(command)}",
    ]
    return f"""\
[Unit]
Description=Hey Reachy, a voice assistant for the Reachy Mini robot
After=sound.target network-online.target ollama.service
Wants=network-online.target
StartLimitIntervalSec=0

[Service]
Type=notify
{chr(10).join(service)}
TimeoutStartSec=3600
WatchdogSec={WATCHDOG_SECONDS}
Restart=always
RestartSec=5
# Status 2 is a wrong setting, which no restart mends.
RestartPreventExitStatus=2
# Only the assistant gets SIGTERM, as it needs the daemon to put the robot to sleep.
KillMode=mixed
TimeoutStopSec=60
LimitRTPRIO=1
LimitCORE=0

[Install]
WantedBy={"multi-user" if is_root else "default"}.target
"""


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped.replace("%", "%%")}"'


def add_to(commands: typer.Typer) -> None:
    service = typer.Typer(help="Running as a service.", no_args_is_help=True)
    service.command()(install)
    commands.add_typer(service, name="service")


def install(
    context: typer.Context,
    flags: Annotated[list[str] | None, typer.Argument(help="For `run`, after a `--`.")] = None,
    folder: Annotated[Path | None, typer.Option(help="Write the unit here instead.")] = None,
) -> None:
    """Write a systemd unit that starts the assistant at boot, and keeps it running."""
    assets, is_root = Assets.for_command(context.obj), os.geteuid() == 0
    file = write_unit(assets, flags or [], folder)
    systemctl = "systemctl" if is_root else "systemctl --user"
    unit = file if folder else file.name
    steps = [f"{systemctl} daemon-reload", f"{systemctl} enable --now {unit}"]
    if not is_root:
        steps.append(f"sudo loginctl enable-linger {getpass.getuser()}")
    print(file)
    log.info("It takes its settings from .env. To start it now and at every boot, run:")
    log.info("%s", "\n".join(f"    {step}" for step in steps))
