"""The command line. Commands import what they need when they run, so that each starts quickly."""

import logging
import sys
from pathlib import Path

import typer

from hey_reachy.cli import care, evaluate, explain, hear, lake, owning, service, wakes
from hey_reachy.cli.signals import handle_signals
from hey_reachy.cli.terminal import prepare_terminal
from hey_reachy.core.environment import prepare_environment
from hey_reachy.core.errors import AssistantError, UsageError
from hey_reachy.core.heap import collect_rarely, use_one_heap
from hey_reachy.core.installation import own_checkout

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
        prepare_environment(checkout)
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
    everyday = (wakes.run, wakes.ask, explain.explain, hear.hear, wakes.send)
    for command in (*everyday, care.setup, care.doctor, care.stats, care.vision_server):
        commands.command()(command)
    commands.command("eval")(evaluate.evaluate)
    sensor_tables = typer.Typer(help="Sensor tables.", no_args_is_help=True)
    sensor_tables.command("import")(lake.import_)
    for lake_command in (lake.tables, lake.query, lake.export, lake.demo):
        sensor_tables.command()(lake_command)
    commands.add_typer(sensor_tables, name="lake")
    commands.command()(owning.profiles)
    commands.command()(owning.import_pollen)
    spaces = typer.Typer(help="Tools from Hugging Face Spaces.", no_args_is_help=True)
    spaces.command("add")(owning.add_space)
    spaces.command("list")(owning.list_spaces)
    spaces.command("remove")(owning.remove_space)
    commands.add_typer(spaces, name="tool-spaces")
    systemd = typer.Typer(help="Running as a service.", no_args_is_help=True)
    systemd.command()(service.install)
    commands.add_typer(systemd, name="service")
    return commands
