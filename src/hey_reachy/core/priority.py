"""Lets the motion loop keep time while models fill the cores."""

import logging
import os
import sys

log = logging.getLogger(__name__)

SWITCH_SECONDS = 0.001  # each wait for Python's lock may take this long, and a tick has several


def favour_this_thread() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    if sys.platform == "linux":
        try:
            policy = os.SCHED_FIFO | os.SCHED_RESET_ON_FORK
            os.sched_setscheduler(0, policy, os.sched_param(1))
        except OSError:
            log.debug("The motion loop has no real-time priority. That needs `ulimit -r 1`.")
