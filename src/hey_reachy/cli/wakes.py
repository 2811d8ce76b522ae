"""The commands that lead to wakes: run, ask and send."""

import logging
import os
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hey_reachy.cli import handing_over
from hey_reachy.cli.report import Report
from hey_reachy.cli.terminal import DebugFlag, JsonFlag, typed_lines
from hey_reachy.core.errors import Unavailable, UsageError
from hey_reachy.core.events import Event, ToolFinished
from hey_reachy.core.installation import command
from hey_reachy.core.instance import claim_robot, reach_running
from hey_reachy.core.settings import Settings, load_settings

if TYPE_CHECKING:
    from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)

SimFlag = Annotated[
    bool, typer.Option("--sim", help="Use the simulator, even if a robot is attached.")
]
NoCameraFlag = Annotated[bool, typer.Option("--no-camera", help="Never open the camera.")]
RobotName = Annotated[str | None, typer.Option(help="Its name on the network and in topics.")]
ProfileName = Annotated[str | None, typer.Option(help="The personality to use.")]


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
    settings = load_settings(robot_name=robot_name, reachy_camera=camera, ui=ui or None)
    report = Report(json=json, debug=debug)
    assets = assets_for(context, settings)
    with suppress(KeyboardInterrupt), claim_robot(settings) as claim:
        from hey_reachy.app.mode import Mode
        from hey_reachy.cli.running import run_live, run_on_recordings

        mode = Mode(claim, simulate=sim, profile=profile)
        if audio:
            run_on_recordings(assets, report, mode, audio)
        else:
            run_live(assets, report, mode)
        report.exit()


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
    if not dry_run and (running := reach_running(settings)):
        with closing(running):
            if handing_over.suits(running, simulate=sim, no_camera=no_camera):
                handing_over.hand_over(running, requests, profile, report)
                report.exit()

    from hey_reachy import app
    from hey_reachy.cli.running import PRIME_SECONDS

    mode = app.Mode(simulate=sim, dry_run=dry_run, profile=profile)
    outputs = report.outputs if dry_run else [*report.outputs, _warn_of_timers]
    with app.assistant(assets_for(context, settings), outputs, mode) as assistant:
        if not text:  # one request alone would gain nothing
            assistant.prime(PRIME_SECONDS)
        assistant.announce_ready()
        assistant.typed.run(requests)
    report.exit()


def _warn_of_timers(event: Event) -> None:
    if isinstance(event, ToolFinished) and event.tool.name == "set_timer" and event.tool.ok:
        log.warning(f"The timer is stored, but it rings only while {command('run')} is going.")


def send(
    payload: Annotated[str, typer.Argument(help="JSON or plain text.")],
    robot_name: RobotName = None,
    topic: Annotated[str | None, typer.Option(help="Another topic, such as a group's.")] = None,
) -> None:
    """Publish a message to the robot's action topic."""
    from hey_reachy.mqtt.broker import Broker, stable_client_id

    settings = load_settings(robot_name=robot_name, iot_topic=topic)
    if not payload.strip():
        raise UsageError("The payload is empty.")
    # With the assistant's own id, the broker would disconnect the assistant.
    with closing(Broker(settings, f"{stable_client_id(settings)}-{os.getpid()}")) as broker:
        broker.connect()
        if broker.problem:
            raise Unavailable(
                f"Cannot use {broker.address.url}: {broker.problem}. "
                "Check the broker, its address and the credentials."
            )
        broker.confirm(broker.publish(settings.action_topic, os.fsencode(payload)))
    log.info("Sent to %s.", settings.action_topic)


def assets_for(context: typer.Context, settings: Settings) -> "Assets":
    from hey_reachy.launcher.assets import Assets
    from hey_reachy.launcher.consent import Consent

    return Assets(settings, Consent(may_read_input=sys.stdin.isatty()), context.obj)
