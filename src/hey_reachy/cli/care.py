"""The commands that look after an installation: setup, doctor, stats and vision-server."""

import logging
import os
from contextlib import closing, suppress
from dataclasses import asdict
from typing import Annotated

import typer

from hey_reachy.cli.terminal import JsonFlag, claim_stdout, print_rows
from hey_reachy.cli.wakes import RobotName
from hey_reachy.core.errors import VisionUnavailable
from hey_reachy.core.installation import command
from hey_reachy.core.json_lines import to_json
from hey_reachy.core.settings import load_settings

log = logging.getLogger(__name__)


def setup(
    context: typer.Context,
    *,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Answer yes to every question.")] = False,
    vision: Annotated[bool, typer.Option(help="Offer to install vision.")] = True,
) -> None:
    """Fetch the models and programs that are missing."""
    from hey_reachy.launcher.assets import Assets
    from hey_reachy.launcher.children import Children
    from hey_reachy.launcher.consent import Consent
    from hey_reachy.launcher.setup import set_up

    settings = load_settings()
    assets = Assets(settings, Consent(yes, may_read_input=True), context.obj)
    with closing(Children(settings)) as children:
        complete = set_up(assets, children, vision=vision)
    log.info("Set-up is complete." if complete else "Set-up is not complete: see the warnings.")
    raise typer.Exit(0 if complete else 1)


def doctor(context: typer.Context, *, json: JsonFlag = False, robot_name: RobotName = None) -> None:
    """Check each part, and name the remedy for any that fails."""
    from hey_reachy.doctor import examine
    from hey_reachy.launcher.assets import Assets
    from hey_reachy.launcher.consent import Consent

    settings = load_settings(robot_name=robot_name)
    logging.getLogger("hey_reachy").setLevel(logging.ERROR)  # the findings say it all
    json_stream = claim_stdout() if json else None
    failed = False
    with closing(examine(Assets(settings, Consent(), context.obj))) as findings:
        for finding in findings:
            failed = failed or finding.status == "fail"
            if json_stream:
                print(to_json(asdict(finding)), file=json_stream, flush=True)
            else:
                print(f"{finding.status.upper():5}{finding.check:12}{finding.detail}", flush=True)
    raise typer.Exit(1 if failed else 0)


def stats(
    *,
    days: Annotated[int, typer.Option(min=1, help="How many of the last days with a wake.")] = 14,
    json: JsonFlag = False,
) -> None:
    """Show wakes, outcomes, times and cost by day."""
    from hey_reachy.outputs.stats import Stats

    rows = Stats(load_settings().reachy_data_dir).rows(days)
    for row in rows:
        if json:
            print(to_json(row))
        row["outcomes"] = ", ".join(f"{count} {name}" for name, count in row["outcomes"].items())
    if not json:
        print_rows(rows, "No wakes yet.")


def vision_server(context: typer.Context) -> None:
    """Serve the vision model on COSMOS_PORT. `run` starts this by itself."""
    from hey_reachy.launcher import vision_setup
    from hey_reachy.launcher.assets import Assets
    from hey_reachy.launcher.consent import Consent

    settings = load_settings()
    assets = Assets(settings, Consent(may_read_input=os.isatty(0)), context.obj)
    if not vision_setup.libraries_installed():
        raise VisionUnavailable(f"Vision is not installed. Run {command('setup')}.")
    model = vision_setup.install_vision(assets)

    from hey_reachy.eyes.server import serve

    with suppress(KeyboardInterrupt):
        serve(str(model), settings.cosmos_port)
