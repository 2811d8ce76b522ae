"""The gestures and poses, following a face, and sleep.

Ranges are in the descriptions because Ollama drops them from schemas. Results say what really
happened, which may be less than was asked.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from strands import ToolContext

from hey_reachy.devices.body import gestures
from hey_reachy.devices.body.mover import Mover
from hey_reachy.devices.eyes.camera import Camera
from hey_reachy.devices.eyes.tracking import FaceTracker
from hey_reachy.devices.robot.moves import Move, Pose, travel
from hey_reachy.skills.built_in import SkillGroup, built_in, wake_over
from hey_reachy.skills.plan import Arguments, Ask, Call, Steps
from hey_reachy.skills.result import Motion, Result
from hey_reachy.skills.wording import Wording
from hey_reachy.words.amounts import angle_in
from hey_reachy.words.locale import reply, result_words
from hey_reachy.words.moments import time_words
from hey_reachy.words.wording import plain_words

MAY_NAME_NO_WAY = 0.3  # from this probability it asks which way
# Each way's axis, and its usual degrees.
HEAD = {
    "left": ("yaw", 45),
    "right": ("yaw", -45),
    "up": ("pitch", -25),
    "down": ("pitch", 25),
    "tilt_left": ("roll", -20),
    "tilt_right": ("roll", 20),
}
BODY = {"left": ("degrees", 90), "right": ("degrees", -90), "around": ("degrees", 160)}
LONGEST_SECONDS = 10.0
SHORTEST_SECONDS = 0.2


def pose_in(wording: Wording, ways: dict[str, tuple[str, int]]) -> Arguments | None:
    """None where nothing says which way."""
    pairs = [f"{one}_{other}" for one in ways for other in ways if ways[one][0] != ways[other][0]]
    way = wording.way(*ways, *pairs, "front", "opposite", "")
    if not wording.known and wording.clause.ways[""] >= MAY_NAME_NO_WAY:
        way = ""
    amounts = [plain_words(each) for each in wording.take("amount")]
    before = {axis: wording.known[axis] for axis, _ in ways.values() if wording.known.get(axis)}
    if way == "opposite":
        usual = {axis: -degrees for axis, degrees in before.items()}
    elif way == "front":
        return {"degrees": 0} if ways is BODY else _duration(wording)
    elif way:
        usual = dict(ways[each] for each in ([way] if way in ways else way.split("_")))
    else:
        usual = before or ({"degrees": 90} if amounts and ways is BODY else {})
    if not way and before and wording.is_a_sequel:  # "a bit more"
        more = amounts[-1] if amounts else []
        return {axis: degrees + angle_in(more, degrees) for axis, degrees in before.items()}
    # Of two ways, each has its own amount, or both share one.
    sizes = [*amounts[-len(usual) :], *amounts[-1:], [], []]
    pose = {axis: angle_in(size, usual[axis]) for axis, size in zip(usual, sizes, strict=False)}
    return pose | _duration(wording) if pose else None


def _duration(wording: Wording) -> Arguments:
    """A longer time is for later."""
    for value in (each for each in wording.unused if each.role == "time"):
        when = time_words(" ".join(plain_words(value.text)[1:]))
        if when and when.seconds and when.seconds <= LONGEST_SECONDS:
            wording.take("time")
            return {"duration": when.seconds}
    return {}


class Gesture(Motion):
    name: str
    times: int = 1

    @property
    def text(self) -> str:
        times = result_words("once" if self.times == 1 else "times", count=self.times)
        return result_words(self.name, times=times)


class BodyTurned(Motion):
    degrees: int


class HeadMoved(Motion):
    pitch: int
    roll: int
    yaw: int


class Tracking(Result):
    enabled: bool
    waits: bool
    """For the end of the quiet hours."""

    @property
    def text(self) -> str:
        if self.waits:
            return result_words("tracking_later")
        return result_words("tracking" if self.enabled else "not_tracking")


def _clamp(value: float, lowest: float, highest: float) -> float:
    if math.isnan(value):
        raise ValueError("Arguments must be numbers.")
    return min(max(value, lowest), highest)


def _pointing(name: str, pose: Arguments | None) -> Steps:
    return (Ask(reply("which_way"), Call(name), "way") if pose is None else Call(name, pose),)


@dataclass(eq=False)
class BodySkills(SkillGroup):
    table = "body"
    body: Mover
    camera: Camera
    tracker: FaceTracker
    is_quiet_now: Callable[[], bool]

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
        return Tracking(enabled=enabled, waits=enabled and self.is_quiet_now())

    def _go(self, context: ToolContext, duration: float, **axes: float) -> Pose:
        seconds = _clamp(duration, SHORTEST_SECONDS, LONGEST_SECONDS)
        wanted = {axis: _clamp(value, -360, 360) for axis, value in axes.items()}

        def plan(held: Pose) -> Move:
            return travel(held, self.body.reach.nearest(held._replace(**wanted)), seconds)

        return self.body.play(plan, wake_over(context))
