"""What the robot can reach. The daemon neither clamps nor reports a pose beyond it."""

import math

import numpy as np

from hey_reachy.core.errors import AssistantError
from hey_reachy.devices.robot.motors import HIGHEST, LOWEST, Motors
from hey_reachy.devices.robot.moves import Move, Pose

MAX_BODY_YAW = 160.0
MAX_HEAD_YAW = 65.0  # beyond this the daemon drags the body along
# Body and head together. At 180 the daemon's solver whips the body round, also in the moves
# that it or another client starts from the pose that we leave.
MAX_HEADING = 175.0
MAX_TILT = 40.0
MAX_ANTENNA = 180.0
LIMITS = (*[math.inf] * 3, MAX_TILT, MAX_TILT, MAX_HEAD_YAW, MAX_ANTENNA, MAX_ANTENNA, MAX_BODY_YAW)
# Pollen's recordings overshoot by less than this, in millimetres or degrees, and are trimmed.
MAX_TRIM = 45.0
CHECK_EVERY_SECONDS = 0.1


class OutOfReach(AssistantError):
    apology = "Sorry, I can't make that move."


class Reach:
    def __init__(self) -> None:
        self.motors = Motors()

    def allows(self, pose: Pose) -> bool:
        """Whether the neck can put the head there. The solver alone would put it in the body."""
        angles = self.motors.angles_for(Pose(*pose[:6]))
        return bool(((angles >= LOWEST) & (angles <= HIGHEST)).all())

    def nearest(self, pose: Pose) -> Pose:
        """The pose itself, or the furthest that the robot gets on the way there from neutral."""
        pose = Pose._make(
            min(max(axis, -most), most) for axis, most in zip(pose, LIMITS, strict=True)
        )
        rightmost, leftmost = -MAX_HEADING - pose.body_yaw, MAX_HEADING - pose.body_yaw
        pose = pose._replace(yaw=min(max(pose.yaw, rightmost), leftmost))
        if self.allows(pose):
            return pose
        inside, outside = 0.0, 1.0
        for _ in range(8):
            middle = (inside + outside) / 2
            if self.allows(_head_scaled(pose, middle)):
                inside = middle
            else:
                outside = middle
        return _head_scaled(pose, inside)

    def check(self, move: Move) -> None:
        """Refuse a move that trimming would turn into a different one."""
        for seconds in np.arange(0, move.duration, CHECK_EVERY_SECONDS):
            pose = move.at(float(seconds))._replace(body_yaw=0.0)
            excess = np.max(np.abs(np.subtract(pose, self.nearest(pose))[:6]))
            if excess > MAX_TRIM:
                raise OutOfReach(
                    f"The move is refused: at {seconds:.1f} s it takes the head "
                    f"{excess:.0f} mm or degrees beyond the robot's reach. Record it again."
                )


def _head_scaled(pose: Pose, share: float) -> Pose:
    return Pose._make([*(share * axis for axis in pose[:6]), *pose[6:]])
