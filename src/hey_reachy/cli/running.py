"""The ways in which a command drives the assistant: live, on recordings, or by typed lines."""

import logging
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from hey_reachy.cli.report import Report
from hey_reachy.core.events import Subscriber
from hey_reachy.core.settings import AllSettings
from hey_reachy.core.terminal import typed_lines
from hey_reachy.devices.ears.feature import the_microphone, the_voice_trigger
from hey_reachy.devices.ears.recordings import at_real_pace, played_in_turn, recording_seconds
from hey_reachy.features import FEATURES
from hey_reachy.launcher.assets import Assets
from hey_reachy.links.mqtt.settings import MqttSettings
from hey_reachy.links.page.settings import PageSettings
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.queue.request import Request
from hey_reachy.pipeline.toolbox.feature import the_gate_answers
from hey_reachy.pipeline.understanding.feature import the_router
from hey_reachy.pipeline.wake.feature import the_primer
from hey_reachy.wiring.app import App, Assistant
from hey_reachy.wiring.mode import Mode

log = logging.getLogger(__name__)


MOST_TYPED_AHEAD = 16  # half of the queue
PRIME_SECONDS = 0.3  # plain commands wait no longer than this for the model
WARM_SECONDS = 60.0


@contextmanager
def started(
    settings: AllSettings, assets: Assets, mode: Mode, outputs: Sequence[Subscriber] = ()
) -> Iterator[App]:
    """It takes requests once `announce_ready` has been called."""
    with Assistant(FEATURES, settings, assets, mode) as assistant:
        for output in outputs:
            assistant.app.subscribe(output)
        assistant.start()
        yield assistant.app


def get_ready(app: App) -> None:
    """After `ready`, the model's first answer is as quick as any other."""

    def wait_until_warm() -> None:
        log.info("The model is warming up. Spoken commands and timers work already.")
        the_primer(app).prime(WARM_SECONDS)

    is_warm = the_primer(app).prime(PRIME_SECONDS)
    app.whole.announce_ready(None if is_warm else wait_until_warm)


def run_live(settings: AllSettings, assets: Assets, mode: Mode, report: Report) -> None:
    with started(settings, assets, mode, report.outputs) as app:
        if not (listens := the_microphone(app).was_found):
            log.info("No microphone is in use. Type a request, and press Enter.")
        get_ready(app)
        typed = 0
        if not mode.lent_robot:  # its input is the daemon's
            with suppress(OSError):  # a background job may not read its terminal
                typed = submit_typed(app, typed_lines(sys.stdin), most_ahead=MOST_TYPED_AHEAD)
        # The end of the input ends the run only where typing was the one way in.
        is_reachable = settings[MqttSettings].broker or settings[PageSettings].ui
        if listens or is_reachable or mode.lent_robot or not (typed or sys.stdin.isatty()):
            threading.Event().wait()


def run_on_recordings(
    settings: AllSettings, assets: Assets, mode: Mode, report: Report, files: list[Path]
) -> None:
    for file in files:
        recording_seconds(file)
    with started(settings, assets, mode, report.outputs) as app:
        get_ready(app)
        queue, trigger = the_queue(app), the_voice_trigger(app)
        assert trigger
        trigger.run(at_real_pace(played_in_turn(files, lambda: queue.busy)))
        queue.wait_until_idle()
        the_gate_answers(app).wait_for_a_push()
        queue.wait_until_idle()


def run_typed(app: App, lines: Iterable[str], *, are_many: bool) -> None:
    if are_many:  # one request alone would gain nothing
        the_primer(app).prime(PRIME_SECONDS)
    app.whole.announce_ready()
    submit_typed(app, lines)


def submit_typed(app: App, lines: Iterable[str], *, most_ahead: int = 0) -> int:
    """One wake for each line, in order. Returns how many there were, once all have ended.

    It reads up to `most_ahead` lines past the running wake, so that it can see a "stop".
    """
    unfinished: deque[Request] = deque()
    count = 0
    for line in lines:
        unfinished.append(the_router(app).typed(line))
        the_queue(app).submit(unfinished[-1])
        count += 1
        if len(unfinished) > most_ahead:
            unfinished.popleft().finished.wait()  # bounded by the deadlines of the wakes
    for request in unfinished:
        request.finished.wait()
    return count
