"""`ask`, where an assistant runs already."""

import logging
from collections.abc import Iterable

from pydantic import TypeAdapter

from hey_reachy.cli.report import Report
from hey_reachy.core.errors import UsageError
from hey_reachy.core.events import Event, Ready, ToolFinished, WakeFinished, WakeStarted
from hey_reachy.core.instance import HELLO_SECONDS, Line

log = logging.getLogger(__name__)

SILENCE_SECONDS = 30.0  # it sends a line each second while a request waits or runs
KINDS = {kind.name: kind for kind in (WakeStarted, ToolFinished, WakeFinished)}


def suits(running: Line, *, simulate: bool, no_camera: bool) -> bool:
    """With --sim, one that has a real robot is left alone."""
    hello = running.receive(HELLO_SECONDS)
    if simulate and not hello["is_simulated"]:
        return False
    if no_camera and hello["has_camera"]:
        raise UsageError("--no-camera cannot hold, as the assistant that runs has its camera on.")
    return True


def hand_over(running: Line, requests: Iterable[str], profile: str | None, report: Report) -> None:
    def show(event: Event) -> None:
        for output in report.outputs:
            output(event)

    log.info("The assistant that runs already takes this, with its own settings.")
    show(Ready())
    for text in requests:
        running.send({"text": text, "profile": profile})
        event = None
        while not isinstance(event, WakeFinished):
            if fields := running.receive(SILENCE_SECONDS):
                show(event := TypeAdapter(KINDS[fields["event"]]).validate_python(fields))
