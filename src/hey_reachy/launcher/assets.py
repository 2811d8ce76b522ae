"""Where this installation keeps its models and its owner's files."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import SCRIPT, python_module
from hey_reachy.core.settings import Settings
from hey_reachy.launcher.consent import Consent


@dataclass(frozen=True)
class Assets:
    settings: Settings
    consent: Consent
    checkout: Path | None
    """None for a package that was installed as a copy."""

    @classmethod
    def for_command(cls, checkout: Path | None, settings: Settings) -> Self:
        return cls(settings, Consent(may_read_input=sys.stdin.isatty()), checkout)

    @property
    def homes(self) -> list[Path]:
        """The only folders that may supply code, settings and models. The first wins."""
        return [*filter(None, [self.checkout]), self.settings.reachy_data_dir.absolute()]

    @property
    def hand_copied(self) -> Path:
        """What is here wins over downloads."""
        return self.homes[0] / "models"

    @property
    def downloads(self) -> Path:
        return self.settings.reachy_models_dir

    @property
    def program(self) -> list[str]:
        """The command line that runs this installation."""
        return (
            [sys.executable, str(self.checkout / SCRIPT)]
            if self.checkout
            else python_module("hey_reachy")
        )

    def find(self, name: str) -> Path | None:
        places = (self.hand_copied / name, self.downloads / name)
        return next((path for path in places if path.exists()), None)

    def require_hub(self, what: str) -> None:
        if self.settings.model_source == "none":
            raise Unavailable(f"{what} is missing, and MODEL_SOURCE=none downloads nothing.")
        self.consent.require_page(what)

    def was_tried(self, name: str) -> bool:
        """It notes this try. A start waits only once for what the robot can do without."""
        marker = self.downloads / f"{name}.tried"
        try:
            was_tried = marker.exists()
            self.downloads.mkdir(parents=True, exist_ok=True)
            marker.touch()
        except OSError as error:
            raise Unavailable(f"Cannot store {name}: {error}. Set REACHY_MODELS_DIR.") from error
        return was_tried
