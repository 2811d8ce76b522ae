"""The `service install` command."""

import getpass
import logging
import os
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from hey_reachy.cli.wakes import assets_for
from hey_reachy.core.errors import Unavailable
from hey_reachy.core.settings import DEFAULT_ROBOT_NAME, load_settings
from hey_reachy.launcher.systemd import unit_text

log = logging.getLogger(__name__)


def install(
    context: typer.Context,
    flags: Annotated[list[str] | None, typer.Argument(help="For `run`, after a `--`.")] = None,
    folder: Annotated[Path | None, typer.Option(help="Write the unit here instead.")] = None,
) -> None:
    """Write a systemd unit that starts the assistant at boot, and keeps it running."""
    settings, is_root = load_settings(), os.geteuid() == 0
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
    assets = assets_for(context, settings)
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
