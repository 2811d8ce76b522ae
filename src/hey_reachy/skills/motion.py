"""The six motion tools.

Ranges are in the descriptions because Ollama drops them from schemas. Results say what really
happened, which may be less than was asked.
"""

import math
from dataclasses import dataclass

from strands import ToolContext, tool

from hey_reachy.body import gestures
from hey_reachy.body.mover import Mover
from hey_reachy.body.moves import Move, Pose, travel
from hey_reachy.body.reach import Reach
from hey_reachy.language.locale import reply
from hey_reachy.skills.plan import Arguments, Ask, Call, Steps, Wording
from hey_reachy.skills.poses import body_pose, head_pose
from hey_reachy.skills.skill import skill
from hey_reachy.skills.stopping import wake_over

SHORTEST_SECONDS, LONGEST_SECONDS = 0.2, 10.0


def _clamp(value: float, lowest: float, highest: float) -> float:
    if math.isnan(value):
        raise ValueError("Arguments must be numbers.")
    return min(max(value, lowest), highest)


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"


def _pointing(name: str, pose: Arguments | None) -> Steps:
    return (Ask(reply("which_way"), Call(name), "way") if pose is None else Call(name, pose),)


@dataclass(eq=False)
class MotionTools:
    body: Mover
    reach: Reach

    def _read_body(self, wording: Wording) -> Steps:
        return _pointing("spin_body", body_pose(wording))

    def _read_head(self, wording: Wording) -> Steps:
        return _pointing("move_head", head_pose(wording))

    @skill(effect="moves")
    @tool(context=True)
    def nod(self, tool_context: ToolContext, times: int = 2) -> str:
        """Nod the head, for yes.

        Args:
            times: 1 to 5, default 2
        """
        times = min(max(times, 1), 5)
        self.body.play(lambda held: gestures.nod(held, times), wake_over(tool_context))
        return f"Nodded {_times(times)}."

    @skill(effect="moves")
    @tool(context=True)
    def shake_head(self, tool_context: ToolContext, times: int = 2) -> str:
        """Shake the head, for no.

        Args:
            times: 1 to 5, default 2
        """
        times = min(max(times, 1), 5)
        self.body.play(lambda held: gestures.shake_head(held, times), wake_over(tool_context))
        return f"Shook the head {_times(times)}."

    @skill(effect="moves")
    @tool(context=True)
    def wiggle_antennas(self, tool_context: ToolContext, times: int = 3) -> str:
        """Wiggle both antennas.

        Args:
            times: 1 to 6, default 3
        """
        times = min(max(times, 1), 6)
        self.body.play(lambda held: gestures.wiggle_antennas(held, times), wake_over(tool_context))
        return f"Wiggled the antennas {_times(times)}."

    @skill(effect="moves")
    @tool(context=True)
    def look_around(self, tool_context: ToolContext) -> str:
        """Sweep the head left, right and back to the centre. Takes no picture."""
        self.body.play(gestures.look_around, wake_over(tool_context))
        return "Swept the head left, right and back to the centre."

    @skill(effect="moves", read=_read_body)
    @tool(context=True)
    def spin_body(
        self, tool_context: ToolContext, degrees: float = 90, duration: float = 1.5
    ) -> str:
        """Turn the whole body to a heading.

        Args:
            degrees: -160 (right) to 160 (left), 0 is straight ahead, default 90
            duration: seconds, default 1.5
        """
        pose = self._go(tool_context, duration, body_yaw=degrees)
        return f"Turned the body to {round(pose.body_yaw)} degrees."

    @skill(effect="moves", read=_read_head)
    @tool(context=True)
    def move_head(
        self,
        tool_context: ToolContext,
        pitch: float = 0,
        roll: float = 0,
        yaw: float = 0,
        duration: float = 1.0,
    ) -> str:
        """Point the head up, down, left or right, or tilt it, and stay there.

        Args:
            pitch: degrees, -40 (up) to 40 (down), default 0
            roll: degrees, -40 (tilt left) to 40 (tilt right), default 0
            yaw: degrees, -65 (right) to 65 (left), default 0
            duration: seconds, default 1
        """
        pose = self._go(tool_context, duration, x=0, y=0, z=0, pitch=pitch, roll=roll, yaw=yaw)
        return (
            f"Moved the head to pitch {round(pose.pitch)}, roll {round(pose.roll)}, "
            f"yaw {round(pose.yaw)} degrees."
        )

    def _go(self, context: ToolContext, duration: float, **axes: float) -> Pose:
        seconds = _clamp(duration, SHORTEST_SECONDS, LONGEST_SECONDS)
        wanted = {axis: _clamp(value, -360, 360) for axis, value in axes.items()}

        def plan(held: Pose) -> Move:
            return travel(held, self.reach.nearest(held._replace(**wanted)), seconds)

        return self.body.play(plan, wake_over(context))
