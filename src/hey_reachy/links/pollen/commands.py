"""The `import-pollen` command."""

from pathlib import Path
from typing import Annotated

import typer

from hey_reachy.core.settings import read_settings
from hey_reachy.pipeline.profiles.settings import ProfileSettings


def add_to(commands: typer.Typer) -> None:
    commands.command()(import_pollen)


def import_pollen(
    folder: Annotated[
        Path | None, typer.Argument(help="Its data folder, or the checkout that it ran in.")
    ] = None,
) -> None:
    """Copy profiles, tool access, Spaces and facts from Pollen's conversation app."""
    from hey_reachy.links.pollen.importing import PollenImport, usual_folders
    from hey_reachy.pipeline.profiles.choice import ProfileChoice

    # Its .env may name a profile that is not here yet.
    settings = read_settings(ProfileSettings).model_copy(
        update={"reachy_mini_custom_profile": None, "locked_profile": None}
    )
    is_whole = PollenImport(ProfileChoice(settings)).run([folder] if folder else usual_folders())
    raise typer.Exit(0 if is_whole else 1)
