"""The gestures and poses, following a face, and sleep.

Ranges are in the descriptions because Ollama drops them from schemas. Results say what really
happened, which may be less than was asked.
"""

import math
from dataclasses import dataclass

from strands import ToolContext

from hey_reachy.core.settings import Settings
from hey_reachy.features.body import gestures
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.body.poses import BODY, HEAD, LONGEST_SECONDS, pose_in
from hey_reachy.features.body.reach import Reach
from hey_reachy.features.body.results import BodyTurned, Gesture, HeadMoved, Tracking
from hey_reachy.features.eyes.camera import Camera
from hey_reachy.features.eyes.tracking import FaceTracker
from hey_reachy.features.robot.moves import Move, Pose, travel
from hey_reachy.language.locale import reply
from hey_reachy.skills.plan import Arguments, Ask, Call, Steps
from hey_reachy.skills.result import Result
from hey_reachy.skills.stopping import wake_over
from hey_reachy.skills.toolbox import built_in
from hey_reachy.skills.wording import Wording

SHORTEST_SECONDS = 0.2


def _clamp(value: float, lowest: float, highest: float) -> float:
    if math.isnan(value):
        raise ValueError("Arguments must be numbers.")
    return min(max(value, lowest), highest)


def _pointing(name: str, pose: Arguments | None) -> Steps:
    return (Ask(reply("which_way"), Call(name), "way") if pose is None else Call(name, pose),)


@dataclass(eq=False)
class BodySkills:
    body: Mover
    reach: Reach
    camera: Camera
    tracker: FaceTracker
    settings: Settings

    def _bind_body(self, wording: Wording) -> Steps:
        return _pointing("spin_body", pose_in(wording, BODY))

    def _bind_head(self, wording: Wording) -> Steps:
        return _pointing("move_head", pose_in(wording, HEAD))

    @built_in(effect="moves", takes={"times": "amount"})
    def nod(self, tool_context: ToolContext, times: int = 2) -> Result:
        """Nod the head, for yes.

        Args:
            times: 1 to 5, default 2
        """
        times = min(max(times, 1), 5)
        self.body.play(lambda held: gestures.nod(held, times), wake_over(tool_context))
        return Gesture(name="nod", times=times)

    @built_in(effect="moves", takes={"times": "amount"})
    def shake_head(self, tool_context: ToolContext, times: int = 2) -> Result:
        """Shake the head, for no.

        Args:
            times: 1 to 5, default 2
        """
        times = min(max(times, 1), 5)
        self.body.play(lambda held: gestures.shake_head(held, times), wake_over(tool_context))
        return Gesture(name="shake_head", times=times)

    @built_in(effect="moves", takes={"times": "amount"})
    def wiggle_antennas(self, tool_context: ToolContext, times: int = 3) -> Result:
        """Wiggle both antennas.

        Args:
            times: 1 to 6, default 3
        """
        times = min(max(times, 1), 6)
        self.body.play(lambda held: gestures.wiggle_antennas(held, times), wake_over(tool_context))
        return Gesture(name="wiggle_antennas", times=times)

    @built_in(effect="moves")
    def look_around(self, tool_context: ToolContext) -> Result:
        """Sweep the head left, right and back to the centre. Takes no picture."""
        self.body.play(gestures.look_around, wake_over(tool_context))
        return Gesture(name="look_around")

    @built_in(effect="moves", bind=_bind_body)
    def spin_body(
        self, tool_context: ToolContext, degrees: float = 90, duration: float = 1.5
    ) -> Result:
        """Turn the whole body to a heading.

        Args:
            degrees: -160 (right) to 160 (left), 0 is straight ahead, default 90
            duration: seconds, default 1.5
        """
        pose = self._go(tool_context, duration, body_yaw=degrees)
        return BodyTurned(degrees=round(pose.body_yaw))

    @built_in(effect="moves", bind=_bind_head)
    def move_head(
        self,
        tool_context: ToolContext,
        pitch: float = 0,
        roll: float = 0,
        yaw: float = 0,
        duration: float = 1.0,
    ) -> Result:
        """Point the head up, down, left or right, or tilt it, and stay there.

        Args:
            pitch: degrees, -40 (up) to 40 (down), default 0
            roll: degrees, -40 (tilt left) to 40 (tilt right), default 0
            yaw: degrees, -65 (right) to 65 (left), default 0
            duration: seconds, default 1
        """
        pose = self._go(tool_context, duration, x=0, y=0, z=0, pitch=pitch, roll=roll, yaw=yaw)
        return HeadMoved(pitch=round(pose.pitch), roll=round(pose.roll), yaw=round(pose.yaw))

    @built_in(effect="moves")
    def sweep_look(self, tool_context: ToolContext) -> Result:
        """Turn the whole body far left, far right and back. Takes no picture."""
        self.body.play(gestures.sweep, wake_over(tool_context))
        return Gesture(name="sweep_look")

    @built_in(effect="moves")
    def go_to_sleep(self, tool_context: ToolContext) -> Result:
        """Lie down and switch the motors off, until the next request."""
        self.body.sleep(wake_over(tool_context))
        return Gesture(name="go_to_sleep")

    @built_in(effect="changes", is_open_to_guests=True, takes={"enabled": "way"})
    def head_tracking(self, enabled: bool = True) -> Result:
        """Start or stop following the nearest face with the head.

        Args:
            enabled: true to follow, false to stop
        """
        if enabled:
            self.camera.fresh_frame()  # which fails, and says why, if it cannot see
            self.body.rouse()
        self.tracker.enabled = enabled
        return Tracking(enabled=enabled, waits=enabled and self.settings.is_quiet_now())

    def _go(self, context: ToolContext, duration: float, **axes: float) -> Pose:
        seconds = _clamp(duration, SHORTEST_SECONDS, LONGEST_SECONDS)
        wanted = {axis: _clamp(value, -360, 360) for axis, value in axes.items()}

        def plan(held: Pose) -> Move:
            return travel(held, self.reach.nearest(held._replace(**wanted)), seconds)

        return self.body.play(plan, wake_over(context))
