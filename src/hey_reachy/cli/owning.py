"""The commands for an owner's profiles and Tool Spaces."""

import logging
from pathlib import Path
from typing import Annotated

import typer
from platformdirs.unix import Unix

from hey_reachy.cli.terminal import print_rows
from hey_reachy.core.installation import command
from hey_reachy.core.settings import load_settings

log = logging.getLogger(__name__)

SpaceName = Annotated[str, typer.Argument(help="owner/space, or weather, search or time.")]


def profiles(
    startup: Annotated[str | None, typer.Option(help="Start with this one from now on.")] = None,
) -> None:
    """List the profiles."""
    from hey_reachy.profiles.choice import ProfileChoice

    choice = ProfileChoice(load_settings())
    if startup:
        choice.require_unlocked()
        choice.start_with(startup)
        choice.switch_to(startup)
    (found, problems), first, files = (
        choice.shelf.read_all(),
        choice.current(),
        choice.shelf.files(),
    )
    for problem in problems:
        log.warning("%s", problem)
    rows = [
        {"profile": each.name, "at start-up": "yes" * (each == first), "file": files[each.name]}
        for each in found
        if not each.hidden or each == first
    ]
    print_rows(rows, "There are no profiles.")
    raise typer.Exit(1 if problems else 0)


def import_pollen(
    folder: Annotated[
        Path | None, typer.Argument(help="Its data folder, or the checkout that it ran in.")
    ] = None,
) -> None:
    """Copy profiles, tool access, Spaces and facts from Pollen's conversation app."""
    from hey_reachy.launcher.pollen_import import PollenImport
    from hey_reachy.profiles.choice import ProfileChoice

    # Its .env may name a profile that is not here yet.
    settings = load_settings().model_copy(
        update={"reachy_mini_custom_profile": None, "locked_profile": None}
    )
    usual = Unix("reachy_mini_conversation_app").user_data_path
    is_whole = PollenImport(ProfileChoice(settings)).run(folder or usual)
    raise typer.Exit(0 if is_whole else 1)


def add_space(
    space: SpaceName,
    *,
    profile: Annotated[str | None, typer.Option(help="In place of the start-up one.")] = None,
    install_only: Annotated[
        bool, typer.Option("--install-only", help="Switch it on in no profile.")
    ] = False,
) -> None:
    """Install a Space's tools, or read them again."""
    from hey_reachy.extensions.space_access import enable_space
    from hey_reachy.extensions.spaces import Spaces
    from hey_reachy.profiles.access import ToolAccess
    from hey_reachy.profiles.choice import ProfileChoice

    settings = load_settings()
    choice = ProfileChoice(settings)
    chosen = choice.shelf.read(profile) if profile else choice.current()
    added = Spaces(settings.reachy_data_dir).add(space)
    log.info("Installed %s: %s.", added.slug, ", ".join(added.tool_ids) or "no tools")
    if not install_only:
        enable_space(added, chosen, ToolAccess(settings.reachy_data_dir))
        log.info("It is on in the profile %s. Its calls leave this machine.", chosen.name)


def list_spaces() -> None:
    """List the installed Spaces and their tools."""
    from hey_reachy.extensions.spaces import Spaces

    spaces = Spaces(load_settings().reachy_data_dir).all()
    rows = [{"space": each.slug, "tools": ", ".join(each.tool_ids)} for each in spaces]
    print_rows(rows, f"No Space is installed. Try {command('tool-spaces add weather')}.")


def remove_space(space: SpaceName) -> None:
    """Remove a Space, and take its tools out of every profile."""
    from hey_reachy.extensions.space_access import disable_space
    from hey_reachy.extensions.spaces import Spaces
    from hey_reachy.profiles.access import ToolAccess
    from hey_reachy.profiles.choice import ProfileChoice

    settings = load_settings()
    removed = Spaces(settings.reachy_data_dir).remove(space)
    disable_space(removed, ProfileChoice(settings).shelf, ToolAccess(settings.reachy_data_dir))
    log.info("Removed %s.", removed.slug)
