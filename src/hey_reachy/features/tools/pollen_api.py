"""What a tool file for Pollen's conversation app imports from that app."""

import sys
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
from reachy_mini.utils.interpolation import linear_pose_interpolation
from reachy_mini_dances_library import DanceMove

PACKAGE = "reachy_mini_conversation_app"


@dataclass(frozen=True)
class ToolDependencies:
    reachy_mini: Any
    movement_manager: Any
    instance_path: Any = None
    camera_enabled: bool = True
    motion_duration_s: float = 1.0


class Tool:
    name: str
    description: str
    parameters_schema: dict[str, Any]
    needs_response = True

    async def __call__(self, deps: ToolDependencies, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no __call__.")


@dataclass
class GotoQueueMove:
    """A straight line, in the SDK's matrices and radians."""

    target_head_pose: Any
    start_head_pose: Any = None
    target_antennas: Any = (0.0, 0.0)
    start_antennas: Any = None
    target_body_yaw: float = 0.0
    start_body_yaw: float | None = None
    duration: float = 1.0

    def evaluate(self, t: float) -> tuple[Any, Any, float]:
        share = min(t / self.duration, 1.0) if self.duration > 0 else 1.0
        head = np.eye(4) if self.start_head_pose is None else self.start_head_pose
        antennas = np.zeros(2) if self.start_antennas is None else np.array(self.start_antennas)
        return (
            linear_pose_interpolation(head, self.target_head_pose, share),
            (1 - share) * antennas + share * np.array(self.target_antennas),
            (1 - share) * (self.start_body_yaw or 0.0) + share * self.target_body_yaw,
        )


def install() -> None:
    """Also where the real app is installed: importing that would load its own tools."""
    modules = {
        "": {},
        ".tools": {},
        ".tools.core_tools": {"Tool": Tool, "ToolDependencies": ToolDependencies},
        ".dance_emotion_moves": {
            "GotoQueueMove": GotoQueueMove,
            "DanceQueueMove": DanceMove,
            "EmotionQueueMove": lambda name, library: library.get(name),
        },
    }
    for suffix, members in modules.items():
        module = sys.modules[PACKAGE + suffix] = ModuleType(PACKAGE + suffix)
        vars(module).update(members, __path__=[])
        if suffix:
            parent, _, name = module.__name__.rpartition(".")
            setattr(sys.modules[parent], name, module)
