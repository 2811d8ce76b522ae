"""The small motions that are added to whatever pose the robot holds. No clock, and no I/O."""

import math
from dataclasses import dataclass

import numpy as np

from hey_reachy.features.robot.motors import TICK_SECONDS
from hey_reachy.features.robot.moves import Pose

BREATH_SECONDS, SWAY_SECONDS = 5.0, 1.2
# How briskly each follows its aim, in radians a second: breath, thought, speech, and gaze twice.
BRISKNESS = np.array([12.0, 20.0, 30.0, 9.0, 9.0])
AT_REST = 0.005
CALM_SPEED = 1.0  # a second, in degrees for the gaze


@dataclass(frozen=True)
class Influences:
    breathing: bool = False
    thinking: bool = False
    loudness: float = 0.0
    """Of the robot's own speech, from 0 to 1."""
    gaze: tuple[float, float] | None = None
    """The yaw and pitch at which the head would face someone."""


class Layers:
    """Each fades in and out like a critically damped spring, so none jumps or overshoots."""

    def __init__(self) -> None:
        self._levels, self._speeds = np.zeros(len(BRISKNESS)), np.zeros(len(BRISKNESS))
        self._seconds = 0.0

    @property
    def gaze(self) -> tuple[float, float]:
        """The yaw and pitch that are being added."""
        return float(self._levels[3]), float(self._levels[4])

    @property
    def are_still(self) -> bool:
        return not self._levels.any()

    @property
    def only_breathe(self) -> bool:
        """Whether nothing moves that is quicker than a breath."""
        return not self._levels[1:3].any() and bool(np.abs(self._speeds).max() < CALM_SPEED)

    def advance(self, seconds: float, wanted: Influences, gaze: tuple[float, float]) -> None:
        self._seconds += seconds
        if self.only_breathe:  # its ticks are long, and whatever begins now must not leap
            seconds = min(seconds, TICK_SECONDS)
        aims = np.array([wanted.breathing, wanted.thinking, wanted.loudness, *gaze], float)
        off, decay = self._levels - aims, np.exp(-BRISKNESS * seconds)
        drift = (self._speeds + BRISKNESS * off) * seconds
        self._speeds = (self._speeds - BRISKNESS * drift) * decay
        off = (off + drift) * decay
        arrived = np.abs(off) + np.abs(self._speeds) / BRISKNESS < AT_REST
        self._levels = aims + off * ~arrived

    def added_to(self, pose: Pose) -> Pose:
        breath, thought, speech, yaw, pitch = self._levels.tolist()
        rise = breath * self._wave(BREATH_SECONDS)
        sway = 12 * thought * self._wave(SWAY_SECONDS)
        return pose.shifted(
            z=3 * rise + 2 * speech,
            roll=1.5 * speech * self._wave(1.3),
            pitch=pitch + 2.5 * speech * self._wave(0.45),
            yaw=yaw + speech * self._wave(1.9),
            right_antenna=sway - 4 * rise,
            left_antenna=sway + 4 * rise,
        )

    def _wave(self, period: float) -> float:
        return math.sin(2 * math.pi * self._seconds / period)
