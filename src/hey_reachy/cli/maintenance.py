"""The commands that look after an installation: setup and doctor."""

import logging
from contextlib import closing
from dataclasses import asdict
from typing import Annotated

import typer

from hey_reachy.core.json_lines import to_json
from hey_reachy.core.parts import Parts
from hey_reachy.core.settings import Settings
from hey_reachy.core.terminal import JsonFlag, RobotName, claim_stdout
from hey_reachy.features.folders import load_settings, setup_steps
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.consent import Consent

log = logging.getLogger(__name__)


def setup(
    context: typer.Context,
    *,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Answer yes to every question.")] = False,
    vision: Annotated[bool, typer.Option(help="Offer to install vision.")] = True,
) -> None:
    """Fetch the models and programs that are missing."""
    from hey_reachy.launcher.children import Children

    settings = load_settings()
    assets = Assets(settings[Settings], Consent(yes, may_read_input=True), context.obj)
    with closing(Children(settings[Settings])) as children:
        complete = setup_steps(Parts(settings, assets, children), with_vision=vision).run()
    log.info("Set-up is complete." if complete else "Set-up is not complete: see the warnings.")
    raise typer.Exit(0 if complete else 1)


def doctor(context: typer.Context, *, json: JsonFlag = False, robot_name: RobotName = None) -> None:
    """Check each part, and name the remedy for any that fails."""
    from hey_reachy.cli.doctor import examine

    settings = load_settings(robot_name=robot_name)
    logging.getLogger("hey_reachy").setLevel(logging.ERROR)  # the findings say it all
    json_stream = claim_stdout() if json else None
    failed = False
    with closing(examine(settings, Assets(settings[Settings], Consent(), context.obj))) as findings:
        for finding in findings:
            failed = failed or finding.status == "fail"
            if json_stream:
                print(to_json(asdict(finding)), file=json_stream, flush=True)
            else:
                print(f"{finding.status.upper():5}{finding.check:12}{finding.detail}", flush=True)
    raise typer.Exit(1 if failed else 0)
