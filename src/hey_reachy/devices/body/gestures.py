"""The built-in gestures. Each starts from the pose that the robot holds."""

from dataclasses import replace

from hey_reachy.devices.body.reach import MAX_BODY_YAW
from hey_reachy.devices.robot.moves import Move, Pose, travel, travel_seconds

EASY_HEAD_YAW = 30.0  # for a voice further round, the body turns too


def _swing(start: Pose, one_way: Pose, other_way: Pose, times: int, seconds: float) -> Move:
    steps = [(seconds, one_way), (seconds, other_way)] * times
    return replace(Move.through(start, *steps, (seconds, start)), on_top=True)


def nod(start: Pose, times: int) -> Move:
    return _swing(start, start.shifted(pitch=15), start.shifted(pitch=-6), times, 0.28)


def shake_head(start: Pose, times: int) -> Move:
    return _swing(start, start.shifted(yaw=20), start.shifted(yaw=-20), times, 0.34)


def wiggle_antennas(start: Pose, times: int) -> Move:
    outward = start.shifted(right_antenna=-35, left_antenna=35)
    inward = start.shifted(right_antenna=20, left_antenna=-20)
    return _swing(start, outward, inward, times, 0.2)


def look_around(start: Pose) -> Move:
    centre = Pose(body_yaw=start.body_yaw)
    left, right = centre.shifted(yaw=45), centre.shifted(yaw=-45)
    first_seconds = max(0.7, travel_seconds(start, left))
    return Move.through(
        start, (first_seconds, left), (0.3, left), (1.2, right), (0.3, right), (0.7, centre)
    )


def sweep(start: Pose) -> Move:
    centre = Pose(body_yaw=start.body_yaw)
    left, right = (_facing(centre, side * 110) for side in (1, -1))
    steps = (max(1.5, travel_seconds(start, left)), left), (0.5, left), (3.0, right), (0.5, right)
    return Move.through(start, *steps, (1.5, centre))


def attend(start: Pose, voice: float | None) -> Move:
    """The listening cue. It turns to a voice that is so many degrees left of the body."""
    upright = Pose(yaw=start.yaw, body_yaw=start.body_yaw)
    upright = upright if voice is None else _facing(upright, voice)
    perked = upright.shifted(right_antenna=-20, left_antenna=20)
    cue = Move.through(start, (travel(start, perked).duration, perked), (0.25, upright))
    return replace(cue, on_top=upright == start)


def _facing(pose: Pose, degrees_left: float) -> Pose:
    yaw = min(max(degrees_left, -EASY_HEAD_YAW), EASY_HEAD_YAW)
    heading = min(max(pose.body_yaw + degrees_left - yaw, -MAX_BODY_YAW), MAX_BODY_YAW)
    return pose._replace(yaw=yaw, body_yaw=heading)
