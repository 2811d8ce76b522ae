"""The `profiles` command."""

import logging
from typing import Annotated

import typer

from hey_reachy.core.settings import read_settings
from hey_reachy.core.terminal import print_rows
from hey_reachy.pipeline.profiles.settings import ProfileSettings

log = logging.getLogger(__name__)


def add_to(commands: typer.Typer) -> None:
    commands.command()(profiles)


def profiles(
    startup: Annotated[str | None, typer.Option(help="Start with this one from now on.")] = None,
) -> None:
    """List the profiles."""
    from hey_reachy.pipeline.profiles.choice import ProfileChoice

    choice = ProfileChoice(read_settings(ProfileSettings))
    if startup:
        choice.require_unlocked()
        choice.start_with(startup)
        choice.switch_to(startup)
    found, problems = choice.shelf.read_all()
    first, files = choice.current(), choice.shelf.files()
    for problem in problems:
        log.warning("%s", problem)
    rows = [
        {"profile": each.name, "at start-up": "yes" * (each == first), "file": files[each.name]}
        for each in found
        if not each.hidden or each == first
    ]
    print_rows(rows, "There are no profiles.")
    raise typer.Exit(1 if problems else 0)
