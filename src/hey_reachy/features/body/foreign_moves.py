"""Moves and targets in the SDK's form, in which None leaves a part as it is."""

import math
from typing import Any

import numpy as np

from hey_reachy.features.robot.frames import head_matrix, pose_rows
from hey_reachy.features.robot.moves import LONGEST_MOVE_SECONDS, Move, Pose

FRAMES_A_SECOND = 50


def pose_with(held: Pose, head: Any, antennas: Any, body_yaw: float | None) -> Pose:
    [row] = pose_rows(
        [head_matrix(held) if head is None else head],
        [np.radians([held.right_antenna, held.left_antenna]) if antennas is None else antennas],
        [math.radians(held.body_yaw) if body_yaw is None else body_yaw],
    )
    if not np.isfinite(row).all():
        raise ValueError("A pose must be made of numbers.")
    return Pose(*row.tolist())


def sampled(move: Any, held: Pose) -> Move:
    """`move` has a `duration` and `evaluate(seconds)`."""
    if not 0 < move.duration <= LONGEST_MOVE_SECONDS:
        raise ValueError(f"A move may last up to {LONGEST_MOVE_SECONDS:.0f} s.")
    # The SDK's recordings have no frame at their very end.
    times = np.linspace(0, move.duration * 0.999, 2 + round(move.duration * FRAMES_A_SECOND))
    return Move(times, np.array([pose_with(held, *move.evaluate(t)) for t in times]), eased=False)
