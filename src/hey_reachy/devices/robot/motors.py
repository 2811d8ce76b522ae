"""The nine motors, on which safety is judged. Angles are radians.

The order is the daemon's: the body, the neck's six, the right antenna and the left.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from reachy_mini.io.protocol import SetAntennasCmd, SetFullTargetCmd, SetHeadJointsCmd
from reachy_mini.kinematics import AnalyticalKinematics

from hey_reachy.devices.robot.moves import Pose, head_matrix, pose_rows

Angles = NDArray[np.float64]

NAMES = ("body_rotation", *(f"stewart_{n}" for n in range(1, 7)), "right_antenna", "left_antenna")
# The ranges, and 8 radians a second, are those of the SDK's robot.urdf. A test holds them to it.
LOWEST = np.radians([-160, -48, -80, -48, -80, -70, -80, -180, -180])
HIGHEST = np.radians([160, 80, 70, 80, 48, 80, 48, 180, 180])
TOP_SPEEDS = np.array([math.radians(300), *[8.0] * 8])  # the body carries all the weight
TICK_SECONDS = 0.02
SAME_ANGLE = 1e-4
SOLVER_ROUNDS = 30


@dataclass(frozen=True, eq=False)
class Target:
    angles: Angles
    pose: Pose
    """Where those angles put the robot."""


class Motors:
    """It has the daemon's own solver, both ways that the daemon may be set to use it."""

    def __init__(self) -> None:
        self._plain = AnalyticalKinematics(automatic_body_yaw=False)
        self._automatic = AnalyticalKinematics(automatic_body_yaw=True)

    def angles_for(self, pose: Pose) -> Angles:
        """NaN where the neck has no solution."""
        body_and_neck = self._plain.ik(head_matrix(pose), math.radians(pose.body_yaw))
        return np.append(body_and_neck, np.radians([pose.right_antenna, pose.left_antenna]))

    def is_unambiguous(self, pose: Pose) -> bool:
        """Any client can switch `automatic_body_yaw` on, and that solver may turn the body."""
        body_yaw = math.radians(pose.body_yaw)
        return bool(abs(self._automatic.ik(head_matrix(pose), body_yaw)[0] - body_yaw) < SAME_ANGLE)

    def step(self, last: Target, aim: Pose, seconds: float) -> Target:
        """Towards the aim, within each motor's range and speed. A late tick is no longer step."""
        wanted = self.angles_for(aim)
        if np.isnan(wanted).any():
            return last
        distance = np.clip(wanted, LOWEST, HIGHEST) - last.angles
        excess = np.abs(distance) / (TOP_SPEEDS * min(seconds, TICK_SECONDS))
        excess[1:7] = excess[1:7].max()  # the neck's six arrive together
        angles = last.angles + distance / np.maximum(excess, 1)
        is_there = np.abs(angles - wanted).max() < 1e-9
        return Target(angles, aim if is_there else self._pose_at(angles, last.pose))

    def commands_for(self, target: Target) -> list[object]:
        """A pose where the daemon is sure to solve it to these angles, else the angles.

        Poses come first, as the daemon falls back to its last pose when another client stirs it.
        """
        pose, angles = target.pose, target.angles.tolist()
        solved = self.angles_for(pose)
        if np.abs(solved - target.angles).max() < SAME_ANGLE and self.is_unambiguous(pose):
            head = head_matrix(pose).flatten().tolist()
            return [SetFullTargetCmd(head=head, antennas=angles[7:], body_yaw=angles[0])]
        return [SetHeadJointsCmd(joints=angles[:7]), SetAntennasCmd(antennas=angles[7:])]

    def _pose_at(self, angles: Angles, nearby: Pose) -> Pose:
        """The SDK's `fk` starts from wherever it last was, and may never return."""
        solver, lift = self._plain.kin, self._plain.head_z_offset
        head = head_matrix(nearby._replace(body_yaw=0.0))
        head[2, 3] += lift
        solver.reset_forward_kinematics(head.tolist())
        for _ in range(SOLVER_ROUNDS):
            head = np.array(solver.forward_kinematics(angles[1:7].tolist(), 0.0))
        head[2, 3] -= lift
        [row] = pose_rows([head], [angles[7:]], [0.0])
        found = Pose(*row.tolist()) if np.isfinite(row).all() else nearby
        return found._replace(body_yaw=math.degrees(angles[0]))
