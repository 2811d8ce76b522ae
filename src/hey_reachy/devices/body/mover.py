"""What tools may ask of a body, and waiting for a push on an antenna."""

import threading
import time
from collections.abc import Callable
from typing import Literal

from hey_reachy.core.errors import AssistantError
from hey_reachy.devices.body.reach import Reach
from hey_reachy.devices.robot.moves import Plan, Pose

PUSH_SECONDS = 30.0
POLL_SECONDS = 0.05


class MoveCancelled(AssistantError):
    def __init__(self) -> None:
        super().__init__("The move was stopped before its end.")


class Mover:
    """By itself it moves nothing, for a dry run, and only checks each move. `Body` moves."""

    def __init__(self) -> None:
        self.reach = Reach()

    def play(
        self,
        plan: Plan,
        cancel: threading.Event,
        *,
        on_start: Callable[[], None] | None = None,
        come_back: bool = False,
    ) -> Pose:
        """Play a move to its end, and return the pose that the robot then holds.

        `on_start` is called at the move's first frame. `come_back` returns to the earlier pose.
        """
        move = plan(Pose())
        self.reach.check(move)
        return self.reach.nearest(move.at(move.duration))

    def rouse(self) -> None:
        """Switch the motors on, and rise if need be."""

    def sleep(self, cancel: threading.Event) -> None:
        """Lie down, and switch the motors off."""

    def attend(self, bearing: Callable[[], float | None]) -> None:
        """Start the listening cue, without waiting. `bearing` is the voice's, left of the head."""

    def show_thinking(self, until: threading.Event) -> None:
        """Start the thinking motion, without waiting for it."""

    def is_thinking(self) -> bool:
        """Any thread may ask."""
        return False

    def is_touched(self) -> bool:
        """Whether someone is pushing an antenna. Any thread may ask."""
        return False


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
