"""The commands that lead to wakes: run and ask."""

import itertools
import logging
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from hey_reachy.cli.report import Report
from hey_reachy.core.chosen import start_in_any_case
from hey_reachy.core.errors import UsageError
from hey_reachy.core.events import Ready
from hey_reachy.core.instance import claim_robot
from hey_reachy.core.mode import Mode
from hey_reachy.core.running import Running
from hey_reachy.core.settings import Settings
from hey_reachy.core.terminal import DebugFlag, JsonFlag, ProfileName, RobotName, typed_lines
from hey_reachy.features.folders import load_settings
from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)

HELLO_SECONDS = 120.0  # the assistant that runs may still be starting

SimFlag = Annotated[
    bool, typer.Option("--sim", help="Use the simulator, even if a robot is attached.")
]
NoCameraFlag = Annotated[bool, typer.Option("--no-camera", help="Never open the camera.")]


def run(
    context: typer.Context,
    *,
    json: JsonFlag = False,
    sim: SimFlag = False,
    no_camera: NoCameraFlag = False,
    ui: Annotated[bool, typer.Option("--ui", help="Serve the web page.")] = False,
    robot_name: RobotName = None,
    profile: ProfileName = None,
    audio: Annotated[
        list[Path] | None,
        typer.Option(help="Play this file in place of the microphone, then exit. Repeatable."),
    ] = None,
    debug: DebugFlag = False,
) -> None:
    """Listen for the wake phrase and for MQTT messages, until Ctrl-C."""
    camera = "none" if no_camera else None
    report = Report(json=json, debug=debug)

    def start() -> None:
        settings = load_settings(robot_name=robot_name, reachy_camera=camera, ui=ui or None)
        assets = Assets.for_command(context.obj, settings[Settings])
        with suppress(KeyboardInterrupt), claim_robot(settings[Settings]) as claim:
            from hey_reachy.cli.running import run_live, run_on_recordings

            mode = Mode(claim, simulate=sim, profile=profile, on_recordings=bool(audio))
            if audio:
                run_on_recordings(settings, assets, mode, report, audio)
            else:
                run_live(settings, assets, mode, report)
            report.exit()

    start_in_any_case(start)


def ask(
    context: typer.Context,
    text: Annotated[
        list[str] | None, typer.Argument(help="Without it, each line of input.")
    ] = None,
    *,
    json: JsonFlag = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Choose and check tools, but do not move or speak.")
    ] = False,
    sim: SimFlag = False,
    no_camera: NoCameraFlag = False,
    robot_name: RobotName = None,
    profile: ProfileName = None,
    debug: DebugFlag = False,
) -> None:
    """Make a request as if it were spoken."""
    settings = load_settings(robot_name=robot_name, reachy_camera="none" if no_camera else None)
    report = Report(json=json, debug=debug)
    requests = [" ".join(text)] if text else typed_lines(sys.stdin)
    running = Running(settings[Settings])
    hello = None if dry_run else running.greet(HELLO_SECONDS)
    if hello and (hello.is_simulated or not sim):  # with --sim, a real robot is left alone
        if no_camera and hello.has_camera:
            raise UsageError(
                "--no-camera cannot hold, as the assistant that runs has its camera on."
            )
        log.info("The assistant that runs already takes this, with its own settings.")
        wakes = (event for request in requests for event in running.ask(request, profile))
        for event in itertools.chain([Ready()], wakes):
            report.show(event)
    else:
        from hey_reachy.cli.running import run_typed

        assets = Assets.for_command(context.obj, settings[Settings])
        mode = Mode(simulate=sim, dry_run=dry_run, profile=profile)
        run_typed(settings, assets, mode, report, requests, are_many=not text)
    report.exit()
