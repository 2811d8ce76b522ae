"""Waits for a push on an antenna, which shows that someone is beside the robot."""

import threading
import time
from collections.abc import Callable
from typing import Literal

PUSH_SECONDS = 30.0
POLL_SECONDS = 0.05


class Pushes:
    """Any thread may wait. A push counts only where it can mean just one thing."""

    def __init__(self, is_touched: Callable[[], bool], is_ringing: Callable[[], bool]) -> None:
        self._is_touched = is_touched
        self._is_ringing = is_ringing
        self._waiting = threading.Lock()
        self._is_contested = False

    def wait(self, called_off: threading.Event) -> Literal["pushed", "contested", "none"]:
        if not self._waiting.acquire(blocking=False):
            self._is_contested = True
            return "contested"
        try:
            self._is_contested = was_at_rest = False
            deadline = time.monotonic() + PUSH_SECONDS
            while time.monotonic() < deadline and not called_off.wait(POLL_SECONDS):
                is_touched = self._is_touched()
                if self._is_contested or self._is_ringing():
                    return "contested"
                if is_touched and was_at_rest:  # one that was bent already says nothing
                    return "pushed"
                was_at_rest = not is_touched
            return "none"
        finally:
            self._waiting.release()
