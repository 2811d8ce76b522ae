"""The `tool-spaces` commands."""

import logging
from typing import TYPE_CHECKING, Annotated

import typer

from hey_reachy.core.installation import command
from hey_reachy.core.settings import read_settings
from hey_reachy.core.terminal import print_rows
from hey_reachy.pipeline.profiles.settings import ProfileSettings

if TYPE_CHECKING:
    from hey_reachy.pipeline.profiles.access import Defaults

log = logging.getLogger(__name__)


SpaceName = Annotated[str, typer.Argument(help="owner/space, or weather, search or time.")]


def add_to(commands: typer.Typer) -> None:
    spaces = typer.Typer(help="Tools from Hugging Face Spaces.", no_args_is_help=True)
    spaces.command("add")(add_space)
    spaces.command("list")(list_spaces)
    spaces.command("remove")(remove_space)
    commands.add_typer(spaces, name="tool-spaces")


def add_space(
    space: SpaceName,
    *,
    profile: Annotated[str | None, typer.Option(help="In place of the start-up one.")] = None,
    install_only: Annotated[
        bool, typer.Option("--install-only", help="Switch it on in no profile.")
    ] = False,
) -> None:
    """Install a Space's tools, or read them again."""
    from hey_reachy.pipeline.profiles.access import ToolAccess
    from hey_reachy.pipeline.profiles.choice import ProfileChoice
    from hey_reachy.pipeline.toolbox.spaces import Spaces, enable_space

    settings = read_settings(ProfileSettings)
    choice = ProfileChoice(settings)
    chosen = choice.shelf.read(profile) if profile else choice.current()
    added = Spaces(settings.reachy_data_dir).add(space)
    log.info("Installed %s: %s.", added.slug, ", ".join(added.tool_ids) or "no tools")
    if not install_only:
        enable_space(added, chosen, ToolAccess(settings.reachy_data_dir), _ours())
        log.info("It is on in the profile %s. Its calls leave this machine.", chosen.name)


def list_spaces() -> None:
    """List the installed Spaces and their tools."""
    from hey_reachy.pipeline.toolbox.spaces import Spaces

    spaces = Spaces(read_settings(ProfileSettings).reachy_data_dir).all()
    rows = [{"space": each.slug, "tools": ", ".join(each.tool_ids)} for each in spaces]
    print_rows(rows, f"No Space is installed. Try {command('tool-spaces add weather')}.")


def remove_space(space: SpaceName) -> None:
    """Remove a Space, and take its tools out of every profile."""
    from hey_reachy.pipeline.profiles.access import ToolAccess
    from hey_reachy.pipeline.profiles.choice import ProfileChoice
    from hey_reachy.pipeline.toolbox.spaces import Spaces, disable_space

    settings = read_settings(ProfileSettings)
    removed = Spaces(settings.reachy_data_dir).remove(space)
    shelf = ProfileChoice(settings).shelf
    disable_space(removed, shelf, ToolAccess(settings.reachy_data_dir), _ours())
    log.info("Removed %s.", removed.slug)


def _ours() -> "Defaults":
    from hey_reachy.features import FEATURES
    from hey_reachy.pipeline.profiles.access import Defaults
    from hey_reachy.wiring.app import built_in_traits

    return Defaults.of(built_in_traits(FEATURES))
