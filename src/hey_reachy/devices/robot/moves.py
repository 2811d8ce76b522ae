"""Poses and moves as plain data. Lengths are millimetres, angles degrees, times seconds."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

LONGEST_MOVE_SECONDS = 60.0
# The average speed of each axis of `Pose`, a second, that travel between two poses may have.
TOP_SPEEDS = (60, 60, 60, 90, 90, 120, 300, 300, 120)


class Pose(NamedTuple):
    """The whole robot. The head is given relative to the body, so it turns with the body.

    x is forward, y left and z up. Positive pitch is down, positive yaw is to the robot's left,
    and positive roll tips the top of the head to its right.
    """

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    roll: float = 0.0
    pitch: float = 0.0
    yaw: float = 0.0
    # The antennas rest off vertical, where their servos would shake.
    right_antenna: float = -10.0
    left_antenna: float = 10.0
    body_yaw: float = 0.0

    def shifted(self, **offsets: float) -> "Pose":
        return self._replace(**{axis: getattr(self, axis) + by for axis, by in offsets.items()})


@dataclass(frozen=True, eq=False)
class Move:
    times: NDArray[np.float64]
    poses: NDArray[np.float64]
    """One row for each time, with the columns of `Pose`."""
    eased: bool
    """Keyframes ease in and out of each pose. A recording's frames do not."""
    on_top: bool = False
    """It ends where it began, and the head goes on facing whom it faced."""

    @classmethod
    def through(cls, start: Pose, *steps: tuple[float, Pose]) -> "Move":
        """From `start` to each step's pose in turn, in that step's seconds."""
        times = np.cumsum([0.0, *(seconds for seconds, _ in steps)])
        return cls(times, np.array([start, *(pose for _, pose in steps)], dtype=float), eased=True)

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def facing_as(self, held: Pose) -> "Move":
        """The move, turned to the heading that the body has."""
        turn = Pose(right_antenna=0, left_antenna=0, body_yaw=held.body_yaw)
        return replace(self, poses=self.poses + turn)

    def at(self, seconds: float) -> Pose:
        position = float(np.interp(seconds, self.times, np.arange(len(self.times))))
        index = min(int(position), len(self.times) - 2)
        share = position - index
        if self.eased:
            share = share**3 * (10 - 15 * share + 6 * share**2)  # minimum jerk
        return Pose(*(self.poses[index] * (1 - share) + self.poses[index + 1] * share).tolist())


Plan = Callable[[Pose], Move]
"""Makes a move for the pose that the robot holds when the move's turn comes."""


def travel_seconds(start: Pose, end: Pose) -> float:
    return float(np.max(np.abs(np.subtract(end, start)) / TOP_SPEEDS))


def travel(start: Pose, end: Pose, seconds: float = 0.3) -> Move:
    """Go from `start` to `end` in `seconds`, or more slowly if that would be too fast."""
    return Move.through(start, (max(seconds, travel_seconds(start, end)), end))


def head_matrix(pose: Pose) -> NDArray[np.float64]:
    """The SDK's create_head_pose gives the same, but takes much of a tick."""
    roll, pitch, yaw, body = map(math.radians, (pose.roll, pose.pitch, pose.yaw, pose.body_yaw))
    cr, sr, cp, sp = math.cos(roll), math.sin(roll), math.cos(pitch), math.sin(pitch)
    cy, sy, cb, sb = math.cos(yaw + body), math.sin(yaw + body), math.cos(body), math.sin(body)
    x, y, z = (millimetres / 1000 for millimetres in pose[:3])
    return np.array(
        [
            [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, cb * x - sb * y],
            [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, sb * x + cb * y],
            [-sp, cp * sr, cp * cr, z],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def roll_pitch_yaw(heads: NDArray[np.float64]) -> NDArray[np.float64]:
    """Radians, for one 4x4 matrix or for a stack of them."""
    roll = np.arctan2(heads[..., 2, 1], heads[..., 2, 2])
    pitch = -np.arcsin(np.clip(heads[..., 2, 0], -1, 1))
    yaw = np.arctan2(heads[..., 1, 0], heads[..., 0, 0])
    return np.stack([roll, pitch, yaw], axis=-1)


def pose_rows(heads: ArrayLike, antennas: ArrayLike, body_yaws: ArrayLike) -> NDArray[np.float64]:
    """One row, with the columns of `Pose`, for each of the SDK's frames."""
    matrices = np.asarray(heads, dtype=float).reshape(-1, 4, 4)
    turns = np.asarray(body_yaws, dtype=float)
    x, y, z = 1000 * matrices[:, :3, 3].T
    roll, pitch, yaw = np.degrees(roll_pitch_yaw(matrices)).T
    right, left = np.degrees(np.asarray(antennas, dtype=float)).T
    forward = x * np.cos(turns) + y * np.sin(turns)
    leftward = y * np.cos(turns) - x * np.sin(turns)
    yaw_on_body = (yaw - np.degrees(turns) + 180) % 360 - 180
    return np.column_stack(
        [forward, leftward, z, roll, pitch, yaw_on_body, right, left, np.degrees(turns)]
    )
