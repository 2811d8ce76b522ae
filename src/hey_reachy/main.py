"""The assistant as a Reachy Mini app, which the robot's own launcher starts and stops.

The app store demands the names of this file and its class, and reads `custom_app_url` as text.
"""

import logging
import os
import signal
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import psutil
from reachy_mini import ReachyMiniApp

from hey_reachy.cli.report import Report
from hey_reachy.cli.signals import handle_signals
from hey_reachy.core.environment import prepare_environment
from hey_reachy.core.errors import AssistantError
from hey_reachy.core.heap import collect_rarely, use_one_heap
from hey_reachy.core.running import claim_robot
from hey_reachy.core.settings import Settings, SourceSettings, start_in_any_case, stored_choices
from hey_reachy.core.terminal import prepare_terminal
from hey_reachy.core.threads import unattended
from hey_reachy.launcher.assets import Assets, Consent
from hey_reachy.settings import KINDS, load_settings
from hey_reachy.wiring.mode import Mode

log = logging.getLogger("hey_reachy.main")


class HeyReachy(ReachyMiniApp):  # type: ignore[misc]
    custom_app_url = "http://0.0.0.0:7860/"
    dont_start_webserver = True  # the page has a server of its own

    def run(self, reachy_mini: Any, stop_event: threading.Event) -> None:
        """On the main thread, as `wrapped_run` calls it."""
        prepare_environment(None, KINDS)
        client = reachy_mini.client
        os.environ.setdefault("UI", "1")
        if _is_open_to_the_network(client.port):
            os.environ.setdefault("UI_HOST", "0.0.0.0")
        unattended(_interrupt_when, stop_event)
        with suppress(KeyboardInterrupt):
            start_in_any_case(partial(_run, reachy_mini), stored_choices())


def _run(robot: Any, chosen: Mapping[str, str]) -> None:
    from hey_reachy.cli.running import run_live

    settings = load_settings(chosen, reachy_host=f"{robot.client.host}:{robot.client.port}")
    assets = Assets(settings[SourceSettings], Consent(is_on_the_page=True), checkout=None)
    with claim_robot(settings[Settings]) as claim:
        run_live(settings, assets, Mode(claim, lent_robot=robot), Report(json=False, debug=False))


def _is_open_to_the_network(daemon_port: int) -> bool:
    """The page reaches as far as the daemon that started us, which on a Lite is this machine."""
    try:
        sockets = psutil.Process(os.getppid()).net_connections("tcp")
    except psutil.Error as error:
        log.warning(
            "The page is open to this machine only (%r). Set UI_HOST to change that.", error
        )
        return False
    return any(each.laddr in (("0.0.0.0", daemon_port), ("::", daemon_port)) for each in sockets)


def _interrupt_when(stop: threading.Event) -> None:
    stop.wait()
    os.kill(os.getpid(), signal.SIGINT)


def main() -> None:
    use_one_heap()
    collect_rarely()
    prepare_terminal()
    handle_signals()
    try:
        with suppress(KeyboardInterrupt):
            HeyReachy().wrapped_run()
    except AssistantError as error:
        log.error("%s", error)
        sys.exit(1)


if __name__ == "__main__":
    main()
