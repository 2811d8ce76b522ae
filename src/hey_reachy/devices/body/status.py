"""The tools that tell the robot's own state."""

from dataclasses import dataclass
from importlib.metadata import version

from hey_reachy.core.settings import Settings
from hey_reachy.devices.eyes.tracking import FaceTracker
from hey_reachy.devices.robot.connection import Robot
from hey_reachy.devices.voice.sound import Volume
from hey_reachy.skills.built_in import SkillGroup, built_in
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.words.locale import reply, result_words

USUAL = ("body", "volume", "tracking")


class RobotStatus(Result):
    facts: dict[str, str]

    @property
    def text(self) -> str:
        return " ".join(result_words(f"status_{k}", value=v) for k, v in self.facts.items())


@dataclass(eq=False)
class StatusSkills(SkillGroup):
    table = "status"
    robot: Robot
    tracker: FaceTracker
    volume: Volume
    settings: Settings

    @built_in(effect="reads", is_open_to_guests=True)
    def idle_do_nothing(self) -> Result:
        """Do nothing."""
        return Sentence(words=reply("all_right"))

    @built_in(effect="reads", is_open_to_guests=True)
    def robot_status(self, topic: str = "") -> Result:
        """Tell how the robot is.

        Args:
            topic: optional: name, software, body, volume, tracking or battery
        """
        daemon = self.robot.state()["daemon"]
        body = "simulated" if daemon.get("simulated") else "connected"
        facts = {
            "body": "out of reach" if daemon["state"] == "unreachable" else body,
            "volume": str(self.volume.percent),
            "tracking": "on" if self.tracker.enabled and self.tracker.can_see else "off",
            "name": self.settings.robot_name,
            "software": version("hey-reachy"),
        }
        if (topic := topic.strip().lower()[:40]) and topic not in facts:
            return Sentence(words=result_words("status_unknown", topic=topic))
        return RobotStatus(facts={name: facts[name] for name in ([topic] if topic else USUAL)})
