"""The commands that look after an installation: setup and doctor."""

import logging
from typing import Annotated

import typer

from hey_reachy.core.events import to_json
from hey_reachy.core.settings import SourceSettings
from hey_reachy.core.terminal import JsonFlag, RobotName, claim_stdout
from hey_reachy.launcher.assets import Assets, Consent
from hey_reachy.settings import load_settings
from hey_reachy.wiring.mode import Mode

log = logging.getLogger(__name__)


def setup(
    context: typer.Context,
    *,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Answer yes to every question.")] = False,
    vision: Annotated[bool, typer.Option(help="Offer to install vision.")] = True,
) -> None:
    """Fetch the models and programs that are missing."""
    from hey_reachy.features import FEATURES
    from hey_reachy.wiring.app import Assistant, setup_steps

    settings = load_settings()
    assets = Assets(settings[SourceSettings], Consent(yes, may_read_input=True), context.obj)
    with Assistant(FEATURES, settings, assets, Mode()) as assistant:
        complete = setup_steps(assistant.app, with_vision=vision).run()
    log.info("Set-up is complete." if complete else "Set-up is not complete: see the warnings.")
    raise typer.Exit(0 if complete else 1)


def doctor(context: typer.Context, *, json: JsonFlag = False, robot_name: RobotName = None) -> None:
    """Check each part, and name the remedy for any that fails."""
    from hey_reachy.cli.doctor import examine
    from hey_reachy.features import FEATURES
    from hey_reachy.wiring.app import Assistant

    settings = load_settings(robot_name=robot_name)
    logging.getLogger("hey_reachy").setLevel(logging.ERROR)  # the findings say it all
    out, failed = claim_stdout(), False
    assets = Assets(settings[SourceSettings], Consent(), context.obj)
    with Assistant(FEATURES, settings, assets, Mode()) as assistant:
        for finding in examine(assistant.app):
            failed |= finding["status"] == "fail"
            line = f"{finding['status'].upper():5}{finding['check']:12}{finding['detail']}"
            print(to_json(finding) if json else line, file=out, flush=True)
    raise typer.Exit(1 if failed else 0)
