"""The commands that take requests: run, ask and explain."""

import itertools
import logging
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from pathlib import Path
from typing import Annotated

import typer

from hey_reachy.cli.report import Report
from hey_reachy.core.errors import AssistantError, UsageError
from hey_reachy.core.events import Ready, to_json
from hey_reachy.core.running import Running, claim_robot
from hey_reachy.core.settings import Settings, start_in_any_case, stored_choices
from hey_reachy.core.terminal import (
    DebugFlag,
    JsonFlag,
    ProfileName,
    RobotName,
    claim_stdout,
    log_details,
    typed_lines,
)
from hey_reachy.launcher.assets import Assets
from hey_reachy.links.page.settings import PageSettings
from hey_reachy.settings import load_settings
from hey_reachy.wiring.mode import Mode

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

    def start(chosen: Mapping[str, str]) -> None:
        settings = load_settings(chosen, robot_name=robot_name, reachy_camera=camera, ui=ui or None)
        assets = Assets.for_command(context.obj)
        with (
            suppress(KeyboardInterrupt),
            claim_robot(settings[Settings]) as claim,
            _door(settings[PageSettings]) as door,
        ):
            from hey_reachy.cli.running import run_live, run_on_recordings

            mode = Mode(claim, simulate=sim, profile=profile, on_recordings=bool(audio), door=door)
            if audio:
                run_on_recordings(settings, assets, mode, report, audio)
            else:
                run_live(settings, assets, mode, report)
            report.exit()

    start_in_any_case(start, stored_choices())


def _door(settings: PageSettings) -> AbstractContextManager[object]:
    if not settings.ui:
        return nullcontext()
    from hey_reachy.links.page.door import Door

    return closing(Door(settings, is_an_app=False))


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
        from hey_reachy.cli.running import run_typed, started

        mode = Mode(simulate=sim, dry_run=dry_run, profile=profile)
        with started(settings, Assets.for_command(context.obj), mode, report.outputs) as app:
            run_typed(app, requests, are_many=not text)
    report.exit()


def explain(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(help="The words of a request.")],
    *,
    json: JsonFlag = False,
    profile: ProfileName = None,
    debug: DebugFlag = False,
) -> None:
    """Print the plan for some words, and the stage that made it. Nothing is run."""
    from hey_reachy.cli.running import started
    from hey_reachy.pipeline.queue.request import Task
    from hey_reachy.pipeline.understanding.explaining import reading_of, steps_in_words
    from hey_reachy.pipeline.understanding.feature import the_router
    from hey_reachy.pipeline.wake.feature import the_brain

    if debug:
        log_details()
    out, settings = claim_stdout(), load_settings(reachy_camera="none")
    assets = Assets.for_command(context.obj)
    with started(settings, assets, Mode(dry_run=True, profile=profile)) as app:
        action = the_router(app).spoken(" ".join(text))
        if isinstance(action, AssistantError):
            raise action
        if action is None:
            raise UsageError("There are no words to explain.")
        made = the_brain(app).explain(action) if isinstance(action, Task) else None
    stage, steps = (
        (made.stage, list(steps_in_words(made.steps))) if made else ("sentences", ["stop"])
    )
    clauses = list(map(reading_of, made.clauses if made else ()))
    lines = [f"stage: {stage}", *(f"{number}. {step}" for number, step in enumerate(steps, 1))]
    lines += ("read: {act}, {skill} ({certainty:.0%}): {words}".format(**e) for e in clauses)
    facts = {"stage": stage, "steps": steps, "clauses": clauses}
    print(to_json(facts) if json else "\n".join(lines), file=out, flush=True)
