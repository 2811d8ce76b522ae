"""The settings of one wake, and of what is kept between wakes."""

from pathlib import Path

from pydantic import Field

from hey_reachy.core.settings import AnyPath, Settings


class WakeSettings(Settings):
    end_turn_early: bool = True
    session_memory: bool = True
    session_dir: AnyPath | None = None
    session_ttl: float = Field(300, ge=0)
    session_window: int = Field(40, ge=0)

    @property
    def history_file(self) -> Path:
        folder = self.session_dir or self.reachy_data_dir / "sessions"
        return folder / f"{self.robot_name}.json"
