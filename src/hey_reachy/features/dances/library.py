"""The dances of Pollen's reachy-mini-dances-library, as our moves."""

import numpy as np
from reachy_mini_dances_library import DanceMove
from reachy_mini_dances_library.collection.dance import AVAILABLE_MOVES

from hey_reachy.features.robot.frames import pose_rows
from hey_reachy.features.robot.moves import Move

FRAMES_A_SECOND = 50


def dance_names() -> list[str]:
    return sorted(AVAILABLE_MOVES)


def dance_move(name: str, repeat: int) -> Move:
    dance = DanceMove(name)
    times = np.linspace(0, dance.duration, round(dance.duration * FRAMES_A_SECOND), endpoint=False)
    once = pose_rows(*zip(*map(dance.evaluate, times), strict=True))
    poses = np.tile(once, (repeat, 1))
    return Move(np.arange(len(poses)) * times[1], poses, eased=False)
