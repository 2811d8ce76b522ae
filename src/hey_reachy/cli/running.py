"""The loop of `run`: on recordings, or live."""

import logging
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from hey_reachy import app
from hey_reachy.app import Assistant
from hey_reachy.app.mode import Mode
from hey_reachy.cli.report import Report
from hey_reachy.cli.terminal import typed_lines
from hey_reachy.core.errors import carrying_on
from hey_reachy.core.settings import Settings, is_none
from hey_reachy.ears.recordings import at_real_pace, played_in_turn, recording_seconds
from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)

MOST_TYPED_AHEAD = 16  # half of the queue
PRIME_SECONDS = 0.3  # a slower model goes on warming up while reflexes already work


def run_on_recordings(assets: Assets, report: Report, mode: Mode, files: list[Path]) -> None:
    for file in files:
        recording_seconds(file)
    with app.assistant(assets, report.outputs, mode, app.build_listener(assets)) as assistant:
        assert assistant.spoken
        assistant.prime(PRIME_SECONDS)
        assistant.announce_ready()
        assistant.spoken.run(at_real_pace(played_in_turn(files, lambda: assistant.worker.busy)))
        assistant.worker.wait_until_idle()


def run_live(assets: Assets, report: Report, mode: Mode) -> None:
    settings = assets.settings
    listener = None
    if not is_none(settings.mic_dev):
        with carrying_on():
            listener = app.build_listener(assets)
    with ExitStack() as stack:
        assistant = stack.enter_context(app.assistant(assets, report.outputs, mode, listener))
        listening = bool(listener) and _start_listening(assistant, settings, stack)
        if not listening:
            log.info("No microphone is in use. Type a request, and press Enter.")
        assistant.prime(PRIME_SECONDS)
        assistant.announce_ready()
        typed = 0
        if not mode.lent_robot:  # its input is the daemon's
            with suppress(OSError):  # a background job may not read its terminal
                typed = assistant.typed.run(typed_lines(sys.stdin), most_ahead=MOST_TYPED_AHEAD)
        # The end of the input ends the run only where typing was the one way in.
        has_other_way = listening or settings.broker or settings.ui or mode.lent_robot
        if has_other_way or not (typed or sys.stdin.isatty()):
            threading.Event().wait()


def _start_listening(assistant: Assistant, settings: Settings, stack: ExitStack) -> bool:
    """Return whether there is a microphone now. One that is plugged in later is used too."""
    microphone, spoken, name = assistant.microphone, assistant.spoken, None
    assert spoken
    with carrying_on("Plug in the robot, or set MIC_DEV, to speak to it."):
        name = microphone.find()
        log.info('Microphone: %s. Say "%s".', name, settings.wake_phrase)
    ears = threading.Thread(target=spoken.run_on, args=(microphone,), name="listener", daemon=True)
    ears.start()
    stack.callback(ears.join, 2)
    stack.callback(microphone.close)
    if name and not spoken.mute.muted:
        microphone.opened.wait(2)
    return name is not None
