"""The `service install` command."""

import getpass
import logging
import os
from pathlib import Path
from typing import Annotated

import typer

from hey_reachy.core.settings import Settings, read_settings
from hey_reachy.features.systemd.unit import write_unit
from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)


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
    assets, is_root = Assets.for_command(context.obj, read_settings(Settings)), os.geteuid() == 0
    file = write_unit(assets, flags or [], folder)
    systemctl = "systemctl" if is_root else "systemctl --user"
    steps = [
        f"{systemctl} daemon-reload",
        f"{systemctl} enable --now {file if folder else file.name}",
    ]
    if not is_root:
        steps.append(f"sudo loginctl enable-linger {getpass.getuser()}")
    print(file)
    log.info("It takes its settings from .env. To start it now and at every boot, run:")
    log.info("%s", "\n".join(f"    {step}" for step in steps))
