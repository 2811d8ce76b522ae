"""Whether the robot follows the targets that it is sent. Angles are radians.

The body's thread adds targets. Any thread may read them.
"""

import logging
import math
import time
from collections import deque
from concurrent.futures import Future

import numpy as np

from hey_reachy.core.errors import RobotInUse, RobotUnavailable
from hey_reachy.core.threads import in_background
from hey_reachy.devices.robot.connection import Robot
from hey_reachy.devices.robot.motors import Angles, Target
from hey_reachy.devices.robot.moves import Pose

log = logging.getLogger(__name__)

LAG_SECONDS = 1.0  # the most that a motor, and the news of it, may be behind its target
# Real motors settle a little off their target, and overshoot it. More is someone's doing.
HELD_TOLERANCE, MOVING_TOLERANCE = math.radians(9), math.radians(20)
# A motor this far behind is only slow, or its targets are being ignored. The daemon knows which.
DOUBTFUL_GAP = math.radians(3)
ASK_EVERY_SECONDS = 0.1
TOUCH = math.radians(12)


class Following:
    def __init__(self, robot: Robot, start: Target) -> None:
        self._robot = robot
        self._sent = deque([(time.monotonic(), start)], maxlen=100)
        self._asked_at = 0.0
        self._is_ignored: Future[bool] | None = None

    @property
    def last(self) -> Target:
        return self._sent[-1][1]

    def pose_at(self, moment: float) -> Pose:
        sent = tuple(self._sent)
        return next((each for at, each in reversed(sent) if at <= moment), sent[0][1]).pose

    def is_as_left(self) -> bool:
        """Whether each motor is near a target that it has lately had."""
        is_held = self._sent[-1][0] < time.monotonic() - LAG_SECONDS
        return bool(self._strayed().max() <= (HELD_TOLERANCE if is_held else MOVING_TOLERANCE))

    def is_an_antenna_pushed(self) -> bool:
        """With the head off its targets too, the cause is another program, or a restart."""
        strayed = self._strayed()
        return bool(strayed[-2:].max() > TOUCH and strayed[:-2].max() <= HELD_TOLERANCE)

    def _strayed(self) -> Angles:
        sent, lately = tuple(self._sent), time.monotonic() - LAG_SECONDS
        first = max(0, sum(at < lately for at, _ in sent) - 1)
        targets = np.array([target.angles for _, target in sent[first:]])
        actual = self._robot.angles()
        return np.asarray(np.maximum(targets.min(axis=0) - actual, actual - targets.max(axis=0)))

    def send(self, target: Target) -> None:
        """Raises instead, where the robot would have to leap to the target."""
        self._require_heard()
        if not self.is_as_left():
            raise RobotUnavailable("Something else has moved the robot.")
        self._robot.send(target)
        self._sent.append((time.monotonic(), target))

    def _require_heard(self) -> None:
        """No tick waits for the daemon's answer, which may come over Wi-Fi."""
        if answer := self._is_ignored:
            if not answer.done():
                return
            self._is_ignored = None
            if error := answer.exception():  # a daemon that is gone is noticed by its silence
                log.debug("The daemon did not say whether it takes targets: %r", error)
            elif answer.result():
                raise RobotInUse("Another program is moving the robot. Ask again when it is done.")
        is_behind = np.abs(self.last.angles - self._robot.angles()).max() > DOUBTFUL_GAP
        if is_behind and time.monotonic() > self._asked_at + ASK_EVERY_SECONDS:
            self._asked_at = time.monotonic()
            self._is_ignored = in_background(self._robot.ignores_targets)
