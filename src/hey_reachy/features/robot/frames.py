"""Converts between our poses and the SDK's world-frame matrices, metres and radians."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hey_reachy.features.robot.moves import Pose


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
