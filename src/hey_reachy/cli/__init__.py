"""The command line. Commands import what they need when they run, so that each starts quickly."""

import logging
import sys
from pathlib import Path

import typer

from hey_reachy.abilities import of_each_ability
from hey_reachy.cli import evaluate, maintenance, tool_spaces, wakes
from hey_reachy.core.environment import prepare_environment
from hey_reachy.core.errors import AssistantError, UsageError
from hey_reachy.core.heap import collect_rarely, use_one_heap
from hey_reachy.core.installation import own_checkout
from hey_reachy.core.settings import ZoneSettings, read_settings, stored_choices
from hey_reachy.core.signals import handle_signals
from hey_reachy.core.terminal import hide_in_the_log, prepare_terminal
from hey_reachy.core.zone import use_zone
from hey_reachy.devices.ears import commands as ears
from hey_reachy.devices.eyes import commands as eyes
from hey_reachy.links.mqtt import commands as mqtt
from hey_reachy.links.pollen import commands as pollen
from hey_reachy.pipeline.profiles import commands as profiles
from hey_reachy.service.lifecycle import commands as lifecycle
from hey_reachy.service.telemetry import commands as telemetry
from hey_reachy.settings import KINDS

__all__ = ["main"]

log = logging.getLogger(__name__)


def main(checkout: Path | None = None) -> None:
    """Run the command in `sys.argv`, and exit. `checkout` may supply settings, tools and models."""
    use_one_heap()
    collect_rarely()
    prepare_terminal()
    handle_signals()
    checkout = checkout or own_checkout()
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "-h")):
        arguments.insert(0, "run")
    try:
        prepare_environment(checkout, KINDS)
        hide_in_the_log(stored_choices())
        if arguments[0] != "run":  # which follows the setting as it changes
            use_zone(read_settings(ZoneSettings).time_zone)
        _commands()(arguments, prog_name="reachy-assistant", obj=checkout)
    except AssistantError as error:
        log.error("%s", error)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _commands() -> typer.Typer:
    commands = typer.Typer(
        help="An on-device voice assistant for the Reachy Mini robot. The default command is run.",
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for command in (wakes.run, wakes.ask, wakes.explain, maintenance.setup, maintenance.doctor):
        commands.command()(command)
    commands.command("eval")(evaluate.evaluate)
    files = profiles, tool_spaces, eyes, pollen, mqtt, ears, telemetry, lifecycle
    for file in (*files, *of_each_ability("commands")):
        file.add_to(commands)
    return commands
