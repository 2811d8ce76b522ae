"""The `service install` command."""

import getpass
import logging
import os
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.settings import DEFAULT_ROBOT_NAME, Settings, read_settings
from hey_reachy.features.systemd.unit import unit_text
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
    settings, is_root = read_settings(Settings), os.geteuid() == 0
    suffix = "" if settings.robot_name == DEFAULT_ROBOT_NAME else f"-{settings.robot_name}"
    usual = Path("/etc") if is_root else platformdirs.user_config_path()
    file = (folder or usual / "systemd" / ("system" if is_root else "user")).absolute()
    file /= f"reachy-assistant{suffix}.service"
    # Other settings come from .env, as anyone may read a unit.
    environment = {
        "PATH": os.environ.get("PATH", os.defpath),
        "ROBOT_NAME": settings.robot_name,
        "REACHY_DATA_DIR": str(settings.reachy_data_dir.absolute()),
        "REACHY_MODELS_DIR": str(settings.reachy_models_dir.absolute()),
    }
    assets = Assets.for_command(context.obj, settings)
    command = [*assets.program, "run", *(flags or ())]
    try:
        for needed in (file.parent, settings.reachy_data_dir):
            needed.mkdir(parents=True, exist_ok=True)
        file.write_text(
            unit_text(command, assets.homes[0], environment, "root" if is_root else None)
        )
        file.chmod(0o644)
    except OSError as error:
        raise Unavailable(f"Cannot write {file}: {error.strerror}.") from error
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
