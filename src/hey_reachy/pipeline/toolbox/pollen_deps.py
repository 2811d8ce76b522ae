"""The `deps` of a Pollen-style tool. Its moves go through the body, which checks each of them."""

import asyncio
import json
import math
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from reachy_mini import ReachyMini

from hey_reachy.core.threads import in_background
from hey_reachy.devices.body.mover import MoveCancelled, Mover
from hey_reachy.devices.body.reach import Reach
from hey_reachy.devices.eyes.camera import Camera
from hey_reachy.devices.eyes.tracking import FaceTracker
from hey_reachy.devices.robot.connection import Robot
from hey_reachy.devices.robot.moves import (
    LONGEST_MOVE_SECONDS,
    Move,
    Plan,
    Pose,
    head_matrix,
    pose_rows,
    travel,
)
from hey_reachy.pipeline.toolbox.extension import Call, ToolFailed
from hey_reachy.pipeline.toolbox.pollen_api import Tool, ToolDependencies

FRAMES_A_SECOND = 50
MOST_QUEUED_MOVES = 64
MOST_RESULT_CHARS = 20_000
MOVING_METHODS = ("look_at_world", "look_at_image")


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


@dataclass(frozen=True)
class RobotParts:
    body: Mover
    robot: Robot
    camera: Camera
    tracker: FaceTracker
    data_folder: Path


async def run_pollen_tool(tool: Tool, parts: RobotParts, call: Call) -> str:
    """It ends when its moves have."""
    moves = _MovementManager(parts, call)
    mini = _Mini(parts, moves)

    def go_to_sleep() -> dict[str, Any]:
        mini.goto_sleep()
        return {"status": "sleeping"}

    deps = ToolDependencies(
        mini, moves, parts.data_folder, not parts.camera.is_off, go_to_sleep=go_to_sleep
    )
    try:
        result = await tool(deps, **call.arguments)
        if isinstance(result, dict) and result.get("error"):
            raise ToolFailed(str(result["error"]))
        await asyncio.to_thread(moves.finish)
    finally:
        moves.clear_move_queue()
    return json.dumps(result, default=str, ensure_ascii=False)[:MOST_RESULT_CHARS]


class _MovementManager:
    def __init__(self, parts: RobotParts, call: Call) -> None:
        self._parts = parts
        self._call = call
        self._cancel = threading.Event()
        self._queued: list[Future[None]] = []

    def queue_move(self, move: Any) -> None:
        self.queue_plan(lambda held: sampled(move, held), float(move.duration))

    def clear_move_queue(self) -> None:
        self._cancel.set()
        self._cancel = threading.Event()

    def set_moving_state(self, duration: float) -> None:
        """The body knows when it moves."""

    def set_head_tracking(self, enabled: bool) -> None:
        self._parts.tracker.enabled = bool(enabled)

    def queue_plan(self, plan: Plan, seconds: float) -> None:
        self._queued = [each for each in self._queued if not each.done() or each.exception()]
        if self._call.over.is_set() or len(self._queued) >= MOST_QUEUED_MOVES:
            raise ToolFailed(f"Its wake is over, or it queued over {MOST_QUEUED_MOVES} moves.")
        self._call.seconds_allowed += seconds
        self._queued.append(in_background(self._play, plan, self._queued[-1:], self._cancel))

    def finish(self) -> None:
        for each in self._queued:
            each.result()  # each move is bounded, and the wake's end cancels it

    def _play(self, plan: Plan, before: list[Future[None]], cancel: threading.Event) -> None:
        wait(before)
        if not cancel.is_set():
            with suppress(MoveCancelled):  # as the tool or the user asked
                self._parts.body.play(plan, cancel)


class _Mini:
    """The SDK's robot, but for what would go round the owner of the motors or of the camera."""

    def __init__(self, parts: RobotParts, moves: _MovementManager) -> None:
        self._parts = parts
        self._moves = moves
        self.media = _Media(parts)

    def __getattr__(self, name: str) -> Any:
        if name in MOVING_METHODS:  # as ours, so that they move through the methods below
            return getattr(ReachyMini, name).__get__(self)
        return getattr(self._parts.robot.sdk(), name)

    def get_current_head_pose(self) -> Any:
        """Once it has risen: a move from the sleeping pose would be out of reach."""
        self._parts.body.rouse()
        return head_matrix(self._parts.robot.pose())

    def get_current_joint_positions(self) -> Any:
        self._parts.body.rouse()
        return self._parts.robot.sdk().get_current_joint_positions()

    def goto_target(
        self,
        head: Any = None,
        antennas: Any = None,
        duration: float = 0.5,
        method: Any = None,
        body_yaw: float | None = 0.0,
    ) -> None:
        def plan(held: Pose) -> Move:
            target = Reach().nearest(pose_with(held, head, antennas, body_yaw))
            return travel(held, target, duration)

        self._moves.queue_plan(plan, duration)
        self._moves.finish()

    def set_target(self, head: Any = None, antennas: Any = None, body_yaw: Any = None) -> None:
        self.goto_target(head, antennas, 0.02, body_yaw=body_yaw)

    def set_target_head_pose(self, pose: Any) -> None:
        self.set_target(head=pose)

    def set_target_antenna_joint_positions(self, antennas: Any) -> None:
        self.set_target(antennas=antennas)

    def set_target_body_yaw(self, body_yaw: float) -> None:
        self.set_target(body_yaw=body_yaw)

    def play_move(self, move: Any, *_: Any, **__: Any) -> None:
        self._moves.queue_move(move)
        self._moves.finish()

    async def async_play_move(self, move: Any, *_: Any, **__: Any) -> None:
        await asyncio.to_thread(self.play_move, move)

    def wake_up(self) -> None:
        self._parts.body.rouse()

    def goto_sleep(self) -> None:
        self._moves.finish()
        self._parts.body.sleep(threading.Event())


@dataclass(frozen=True)
class _Media:
    parts: RobotParts

    def __getattr__(self, name: str) -> Any:
        if (media := self.parts.robot.media()) is None:
            raise AttributeError(f"media.{name} needs the SDK's media, which is not in use")
        return getattr(media, name)

    def get_frame(self) -> Any:
        return np.copy(self.parts.camera.fresh_frame().picture)

    def get_frame_jpeg(self) -> bytes:
        return self.parts.camera.fresh_frame().jpeg()
