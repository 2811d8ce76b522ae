"""What every check has to work with."""

from dataclasses import dataclass, field
from typing import Any, Literal

from hey_reachy.core.instance import Line
from hey_reachy.core.settings import Settings
from hey_reachy.core.sound_devices import SoundCards
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import Children

PROBE_SECONDS = 90.0

Status = Literal["ok", "warn", "fail"]
Result = tuple[Status, str]
SWITCHED_OFF: Result = ("ok", "Switched off.")


@dataclass(frozen=True)
class Exam:
    assets: Assets
    children: Children
    cards: SoundCards
    running: Line | None = None
    """An assistant that runs already has the devices, so it is asked to try them."""
    hello: dict[str, Any] = field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        return self.assets.settings

    def ask_running(self, probe: str) -> Result | None:
        if not self.running:
            return None
        self.running.send({"probe": probe})
        answer = self.running.receive(PROBE_SECONDS)
        return answer["status"], answer["detail"]
