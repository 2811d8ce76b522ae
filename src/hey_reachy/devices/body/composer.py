"""Works out the pose for each tick: one move at a time, plus the layers. No clock, and no I/O.

Safety: every aim is within reach, but on the way to and from sleep, and `Motors.step` has the
last word on each of them.
"""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from hey_reachy.devices.body.reach import Reach
from hey_reachy.devices.robot.motors import TICK_SECONDS, Target
from hey_reachy.devices.robot.moves import Move, Pose, travel

BREATH_SECONDS, SWAY_SECONDS = 5.0, 1.2
# How briskly each follows its aim, in radians a second: breath, thought, speech, and gaze twice.
BRISKNESS = np.array([12.0, 20.0, 30.0, 9.0, 9.0])
AT_REST = 0.005
CALM_SPEED = 1.0  # a second, in degrees for the gaze
SLEEPING = Pose(x=-21, z=-44, pitch=24.4, right_antenna=-174.8, left_antenna=174.8)
RISE_SECONDS, LIE_DOWN_SECONDS, COME_BACK_SECONDS = 1.2, 2.0, 0.6
LEAD_IN_SECONDS, TAKE_OVER_SECONDS = 0.3, 0.15
HALT_SECONDS = 0.04
LAYERS_FADE_SECONDS = 0.55
STAY_HALTED_SECONDS = 2.0
YIELD_SECONDS = 10.0  # how long a pose that was asked for wins over a face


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
        self._levels = np.where(arrived, aims, aims + off)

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


@dataclass(frozen=True)
class _Part:
    move: Move
    is_lead_in: bool = False
    is_trimmed: bool = True


class Composer:
    def __init__(self, reach: Reach, start: Target) -> None:
        self.rest = start.pose
        """The pose to hold when nothing plays. Moves are planned from it."""
        self.target = start
        """The last that `tick` gave."""
        self._reach = reach
        self._layers = Layers()
        self._primary = start.pose
        self._parts: deque[_Part] = deque()
        self._elapsed = self._halted_seconds = self._yielding_seconds = 0.0
        self._pace = 1.0
        self._is_halting = self._stays_where_halted = False
        self._is_trimmed = True

    @property
    def is_playing(self) -> bool:
        return bool(self._parts)

    @property
    def is_leading_in(self) -> bool:
        return bool(self._parts) and self._parts[0].is_lead_in

    @property
    def is_still(self) -> bool:
        return not self._parts and self._primary == self.rest and self._layers.are_still

    @property
    def is_calm(self) -> bool:
        return not self._parts and self._layers.only_breathe

    def play(self, move: Move, *, come_back: bool = False, is_cue: bool = False) -> None:
        """Blend into the move, from wherever the robot is."""
        first, last = (self._reach.nearest(move.at(at)) for at in (0, move.duration))
        parts = [_Part(move)]
        is_off = not np.allclose(first, self._primary, atol=0.5)
        if is_off or not (move.eased or self._layers.are_still):
            # What still plays when a move begins is a cue, which must not keep it waiting.
            usual = TAKE_OVER_SECONDS if self._parts else LEAD_IN_SECONDS
            seconds = LAYERS_FADE_SECONDS if any(self._layers.gaze) else usual
            parts.insert(0, _Part(travel(self._primary, first, seconds), is_lead_in=True))
        if come_back:
            parts.append(_Part(travel(last, self.rest, COME_BACK_SECONDS)))
        self._begin(parts)
        if not (come_back or move.on_top):
            self._stays_where_halted = True
            # To face the front, as after "look at me", is no reason to stop following a face.
            faces_front = last == Pose(body_yaw=self.rest.body_yaw)
            self._yielding_seconds = 0 if is_cue or faces_front else YIELD_SECONDS
            self.rest = last

    def rise(self) -> None:
        self.rest = Pose(body_yaw=self._primary.body_yaw)
        self._begin([_Part(travel(self._primary, self.rest, RISE_SECONDS), is_trimmed=False)])

    def lie_down(self) -> None:
        """Upright first, as the straight way from some poses leads through the body."""
        upright, self.rest = Pose(), SLEEPING
        down = _Part(travel(upright, SLEEPING, LIE_DOWN_SECONDS), is_trimmed=False)
        self._begin([_Part(travel(self._primary, upright, COME_BACK_SECONDS)), down])

    def halt(self) -> None:
        """Brake. After a gesture or an emotion, it then eases back to rest."""
        self._is_halting = bool(self._parts)

    def end_halt(self) -> None:
        self._halted_seconds = 0.0

    def tick(self, seconds: float, wanted: Influences) -> Target:
        if self._parts:
            self._play_on(seconds)
            wanted = replace(wanted, breathing=False, thinking=False)
        else:
            self._idle(seconds)
        wanted = wanted if self._is_trimmed and self._halted_seconds <= 0 else Influences()
        self._layers.advance(seconds, wanted, self._gaze_offset(wanted))
        aim = self._layers.added_to(self._primary)
        aim = self._reach.nearest(aim) if self._is_trimmed else aim
        if aim != self.target.pose:
            self.target = self._reach.motors.step(self.target, aim, seconds)
        return self.target

    def _begin(self, parts: list[_Part]) -> None:
        self._parts, self._elapsed, self._pace = deque(parts), 0.0, 1.0
        self._is_halting = self._stays_where_halted = False
        self._halted_seconds = 0.0

    def _play_on(self, seconds: float) -> None:
        part = self._parts[0]
        if self._is_halting:
            self._pace = max(0.0, self._pace - seconds / HALT_SECONDS)
        self._elapsed += seconds * self._pace
        self._primary, self._is_trimmed = part.move.at(self._elapsed), part.is_trimmed
        if self._pace < 0.01:
            self._halted_seconds = STAY_HALTED_SECONDS
            self._parts.clear()
            if self._is_trimmed:
                self._primary = self._reach.nearest(self._primary)
            self.rest = self._primary if self._stays_where_halted else self.rest
        elif self._elapsed >= part.move.duration:
            self._parts.popleft()
            self._elapsed = 0.0
            if not self._parts:
                self._primary, self._is_trimmed = self.rest, self.rest != SLEEPING

    def _idle(self, seconds: float) -> None:
        self._halted_seconds -= seconds
        self._yielding_seconds -= seconds
        if self._primary != self.rest and self._halted_seconds <= 0:
            self._begin([_Part(travel(self._primary, self.rest, RISE_SECONDS))])

    def _gaze_offset(self, wanted: Influences) -> tuple[float, float]:
        if self._halted_seconds > 0 or (self._parts and self._parts[0].move.on_top):
            return self._layers.gaze
        if self._parts or self._yielding_seconds > 0 or not wanted.gaze:
            return 0.0, 0.0
        return wanted.gaze[0] - self.rest.yaw, wanted.gaze[1] - self.rest.pitch
