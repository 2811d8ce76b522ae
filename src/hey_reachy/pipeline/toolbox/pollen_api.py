"""What a tool file for Pollen's conversation app imports from that app."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import httpx
import numpy as np
from reachy_mini.utils.interpolation import linear_pose_interpolation
from reachy_mini_dances_library import DanceMove

PACKAGE = "reachy_mini_conversation_app"
DAEMON_SECONDS = 2.0


@dataclass(frozen=True)
class ToolDependencies:
    reachy_mini: Any
    movement_manager: Any
    instance_path: Any = None
    camera_enabled: bool = True
    motion_duration_s: float = 1.0
    go_to_sleep: Callable[[], dict[str, Any]] | None = None


class Tool:
    name: str
    description: str
    parameters_schema: dict[str, Any]
    needs_response = True

    def spec(self) -> dict[str, Any]:
        about = {"name": self.name, "description": self.description}
        return {"type": "function", **about, "parameters": self.parameters_schema}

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


class DaemonApiError(RuntimeError):
    status_code: int | None = None


def daemon_request(
    robot: Any,
    path: str,
    *,
    method: str = "GET",
    payload: Any = None,
    timeout_s: float = DAEMON_SECONDS,
) -> Any:
    url = f"http://{robot.client.host}:{robot.client.port}{path}"
    try:
        answer = httpx.request(method, url, json=payload, timeout=timeout_s, trust_env=False)
        return answer.raise_for_status().json()
    except (httpx.HTTPError, ValueError) as error:
        failure = DaemonApiError(f"The daemon gave no answer for {path}: {error}")
        if isinstance(error, httpx.HTTPStatusError):
            failure.status_code = error.response.status_code
        raise failure from error


def _facts_in(folder: Path) -> Any:
    from hey_reachy.abilities.memory.facts import Facts  # only such a tool needs that ability

    return Facts(folder)


def forget_memory_fact(instance_path: Path, *, query: str) -> SimpleNamespace:
    """The newest fact that holds the words."""
    facts, words = _facts_in(instance_path), query.strip().lower()
    found = [fact for fact in facts.all() if words and words in fact.text.lower()]
    facts.exchange(found[:1], [])
    return SimpleNamespace(removed=next(iter(found), None), candidates=found)


def install() -> None:
    """Also where the real app is installed: importing that would load its own tools."""
    modules: dict[str, dict[str, Any]] = {
        "": {},
        ".tools": {},
        ".tools.core_tools": {"Tool": Tool, "ToolDependencies": ToolDependencies},
        ".dance_emotion_moves": {
            "GotoQueueMove": GotoQueueMove,
            "DanceQueueMove": DanceMove,
            "EmotionQueueMove": lambda emotion_name, recorded_moves: recorded_moves.get(
                emotion_name
            ),
        },
        ".daemon_api": {
            "DEFAULT_TIMEOUT_S": DAEMON_SECONDS,
            "DaemonApiError": DaemonApiError,
            "daemon_request": daemon_request,
        },
        ".memory": {
            "add_memory_fact": lambda instance_path, text: _facts_in(instance_path).add(text),
            "forget_memory_fact": forget_memory_fact,
        },
    }
    for suffix, members in modules.items():
        module = sys.modules[PACKAGE + suffix] = ModuleType(PACKAGE + suffix)
        vars(module).update(members, __path__=[])
        if suffix:
            parent, _, name = module.__name__.rpartition(".")
            setattr(sys.modules[parent], name, module)
