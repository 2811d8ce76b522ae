"""The tools that set or tell the robot's own state. Results are spoken as they are."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from strands import ToolContext, tool

from hey_reachy.body.mover import Mover
from hey_reachy.core.settings import Settings
from hey_reachy.eyes.camera import Camera
from hey_reachy.eyes.tracking import FaceTracker
from hey_reachy.language.amounts import amounts_in
from hey_reachy.language.locale import phrases, table
from hey_reachy.language.wording import plain_words
from hey_reachy.skills.plan import Call, Steps, Wording
from hey_reachy.skills.skill import skill
from hey_reachy.skills.stopping import is_guest
from hey_reachy.voice.volume import Volume

VOLUME_STEP = 20
QUIETEST_STEP = 10  # "quieter" never makes it silent


@dataclass(eq=False)
class StatusTools:
    tracker: FaceTracker
    volume: Volume
    camera: Camera
    body: Mover
    settings: Settings
    robot_state: Callable[[], dict[str, Any]]
    set_muted: Callable[[bool, bool], bool]
    """It takes the wish and whether a guest made it, and tells whether the robot is now muted."""

    def _read_volume(self, wording: Wording) -> Steps:
        words = plain_words(wording.attempts[-1])
        levels = [each.value for each in amounts_in(words)]
        levels += [level for name, level in table("words")["percentages"].items() if name in words]
        is_quieter = phrases("quieter").found_in(words)
        way = -1 if is_quieter else int(phrases("louder").found_in(words))
        arguments = {"change": way * VOLUME_STEP} if way else {}
        if levels and not phrases("by").found_in(words):
            arguments = {"level": round(levels[-1])}
        return (Call("volume_control", arguments),)

    @skill(effect="changes")
    @tool
    def head_tracking(self, enabled: bool = True) -> str:
        """Start or stop following the nearest face with the head.

        Args:
            enabled: true to follow, false to stop
        """
        if enabled:
            self.camera.fresh_frame()  # which fails, and says why, if it cannot see
            self.body.rouse()
        self.tracker.enabled = enabled
        if enabled and self.settings.is_quiet_now():
            return "I'll follow your face once the quiet hours are over."
        return "I'll follow your face." if enabled else "I've stopped following faces."

    @skill(effect="reads")
    @tool
    def idle_do_nothing(self) -> str:
        """Do nothing."""
        return "All right."

    @skill(effect="changes", is_always_on=True, read=_read_volume)
    @tool
    def volume_control(
        self, device: str = "speaker", level: int | None = None, change: int = 0
    ) -> str:
        """Set the speaker's volume, or tell it.

        Args:
            device: only speaker
            level: optional, 0 to 100
            change: optional, added to the level
        """
        if device.strip().lower() != "speaker":
            raise ValueError("Only the speaker's volume can be set.")
        if level is not None:
            self.volume.set(level)
        elif change:
            self.volume.set(
                max(self.volume.percent + change, min(self.volume.percent, QUIETEST_STEP))
            )
        return f"The volume is {self.volume.percent} percent."

    @skill(effect="changes", is_always_on=True)
    @tool(context=True)
    def mute_microphone(self, tool_context: ToolContext, muted: bool = True) -> str:
        """Stop or start listening.

        Args:
            muted: true to stop
        """
        if not self.set_muted(muted, is_guest(tool_context)):
            return "I'm listening again."
        return "My microphone is off. To turn it on, use the page or type unmute."

    @skill(effect="reads")
    @tool
    def robot_status(self, topic: str = "") -> str:
        """Tell how the robot is.

        Args:
            topic: optional: name, software, body, volume, tracking or battery
        """
        daemon = self.robot_state()["daemon"]
        body = "simulated" if daemon.get("simulated") else "connected"
        is_following = self.tracker.enabled and self.tracker.can_see
        facts = {
            "body": f"My body is {'out of reach' if daemon['state'] == 'unreachable' else body}.",
            "volume": f"The volume is {self.volume.percent} percent.",
            "tracking": f"Face tracking is {'on' if is_following else 'off'}.",
            "name": f"On the network my name is {self.settings.robot_name}.",
            "software": f"I run Hey Reachy {version('hey-reachy')}.",
        }
        if topic := topic.strip().lower()[:40]:
            return facts.get(topic, f"I can't read my {topic} status.")
        return " ".join(list(facts.values())[:3])
