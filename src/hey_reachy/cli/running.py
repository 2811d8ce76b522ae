"""The ways in which a command drives the assistant: live, on recordings, or by typed lines."""

import logging
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from hey_reachy import app
from hey_reachy.app.live import PRIME_SECONDS, LiveAssistant, get_ready
from hey_reachy.cli.report import Report
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.parts import Parts
from hey_reachy.core.settings import AllSettings
from hey_reachy.core.terminal import typed_lines
from hey_reachy.features.brain.priming import Primer
from hey_reachy.features.ears.feature import EarsFeature
from hey_reachy.features.ears.recordings import at_real_pace, played_in_turn, recording_seconds
from hey_reachy.features.gate.answers import Answers
from hey_reachy.features.mqtt.settings import MqttSettings
from hey_reachy.features.page.settings import PageSettings
from hey_reachy.features.planning.routing import Router
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request
from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)


MOST_TYPED_AHEAD = 16  # half of the queue


def run_live(settings: AllSettings, assets: Assets, mode: Mode, report: Report) -> None:
    with LiveAssistant(settings, assets, mode, report.outputs) as live:
        if not (listens := live.parts[EarsFeature].has_microphone):
            log.info("No microphone is in use. Type a request, and press Enter.")
        get_ready(live.parts)
        typed = 0
        if not mode.lent_robot:  # its input is the daemon's
            with suppress(OSError):  # a background job may not read its terminal
                lines = typed_lines(sys.stdin)
                typed = submit_typed(lambda: live.parts, lines, most_ahead=MOST_TYPED_AHEAD)
        # The end of the input ends the run only where typing was the one way in.
        is_reachable = settings[MqttSettings].broker or settings[PageSettings].ui
        if listens or is_reachable or mode.lent_robot or not (typed or sys.stdin.isatty()):
            threading.Event().wait()


def run_on_recordings(
    settings: AllSettings, assets: Assets, mode: Mode, report: Report, files: list[Path]
) -> None:
    for file in files:
        recording_seconds(file)
    with app.assistant(settings, assets, mode, report.outputs) as parts:
        get_ready(parts)
        parts[EarsFeature].trigger.run(
            at_real_pace(played_in_turn(files, lambda: parts[Queue].busy))
        )
        parts[Queue].wait_until_idle()
        parts[Answers].wait_for_a_push()
        parts[Queue].wait_until_idle()


def run_typed(
    settings: AllSettings,
    assets: Assets,
    mode: Mode,
    report: Report,
    lines: Iterable[str],
    *,
    are_many: bool,
) -> None:
    with app.assistant(settings, assets, mode, report.outputs) as parts:
        if are_many:  # one request alone would gain nothing
            parts[Primer].prime(PRIME_SECONDS)
        parts[Lifetime].announce_ready()
        submit_typed(lambda: parts, lines)


def submit_typed(parts: Callable[[], Parts], lines: Iterable[str], *, most_ahead: int = 0) -> int:
    """One wake for each line, in order. Returns how many there were, once all have ended.

    It reads up to `most_ahead` lines past the running wake, so that it can see a "stop".
    """
    unfinished: deque[Request] = deque()
    count = 0
    for line in lines:
        unfinished.append(parts()[Router].typed(line))
        parts()[Queue].submit(unfinished[-1])
        count += 1
        if len(unfinished) > most_ahead:
            unfinished.popleft().finished.wait()  # bounded by the deadlines of the wakes
    for request in unfinished:
        request.finished.wait()
    return count
