"""The assistant as a Reachy Mini app, which the robot's own launcher starts and stops."""

import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from reachy_mini import ReachyMiniApp

from hey_reachy.cli.report import Report
from hey_reachy.cli.signals import handle_signals
from hey_reachy.core.environment import prepare_environment
from hey_reachy.core.errors import AssistantError
from hey_reachy.core.instance import claim_robot
from hey_reachy.core.settings import Settings
from hey_reachy.core.terminal import prepare_terminal
from hey_reachy.core.threads import unattended
from hey_reachy.features.folders import classes_in, load_settings
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.consent import Consent

log = logging.getLogger("hey_reachy.robot_app")


class HeyReachyApp(ReachyMiniApp):  # type: ignore[misc]
    def run(self, reachy_mini: Any, stop_event: threading.Event) -> None:
        """On the main thread, as `wrapped_run` calls it."""
        prepare_environment(None, classes_in("settings"))

        from hey_reachy.cli.running import run_live
        from hey_reachy.core.mode import Mode

        client = reachy_mini.client
        settings = load_settings(reachy_host=f"{client.host}:{client.port}")
        unattended(_interrupt_when, stop_event)
        assets = Assets(settings[Settings], Consent(), checkout=None)
        with suppress(KeyboardInterrupt), claim_robot(settings[Settings]) as claim:
            mode = Mode(claim, lent_robot=reachy_mini)
            run_live(settings, assets, mode, Report(json=False, debug=False))


def _interrupt_when(stop: threading.Event) -> None:
    stop.wait()
    os.kill(os.getpid(), signal.SIGINT)


def main() -> None:
    prepare_terminal()
    handle_signals()
    try:
        with suppress(KeyboardInterrupt):
            HeyReachyApp().wrapped_run()
    except AssistantError as error:
        log.error("%s", error)
        sys.exit(1)


if __name__ == "__main__":
    main()
