"""The `vision-server` command."""

from contextlib import suppress

import typer

from hey_reachy.core.errors import VisionUnavailable
from hey_reachy.core.installation import command
from hey_reachy.core.settings import read_settings
from hey_reachy.devices.eyes.settings import EyeSettings
from hey_reachy.launcher.assets import Assets


def add_to(commands: typer.Typer) -> None:
    commands.command()(vision_server)


def vision_server(context: typer.Context) -> None:
    """Serve the vision model on COSMOS_PORT. `run` starts this by itself."""
    from hey_reachy.devices.eyes.setup import install_vision, libraries_installed

    settings = read_settings(EyeSettings)
    if not libraries_installed():
        raise VisionUnavailable(f"Vision is not installed. Run {command('setup')}.")
    model = install_vision(Assets.for_command(context.obj), settings)

    from hey_reachy.devices.eyes.server import serve

    with suppress(KeyboardInterrupt):
        serve(str(model), settings.cosmos_port)
