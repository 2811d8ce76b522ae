"""How loud the robot is. It is kept in a file, so that it outlasts a restart."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.storage import Document
from hey_reachy.features.voice.sound import Sound


class _Stored(BaseModel):
    version: Literal[1] = 1
    speaker: int = Field(100, ge=0, le=100)


class Volume:
    def __init__(self, file: Path | None = None) -> None:
        self.percent = 100
        self._document = file and Document(file, _Stored)
        if self._document:
            with carrying_on("The volume is full."):
                self.percent = self._document.read().speaker

    def set(self, percent: int) -> None:
        self.percent = min(max(percent, 0), 100)
        if self._document:
            with carrying_on("A restart will undo this volume."), self._document.editing() as kept:
                kept.speaker = self.percent

    def applied_to(self, sound: Sound, least_percent: int = 0) -> Sound:
        """Squared, so that each step sounds about as large as the last."""
        return Sound(sound.samples * (max(self.percent, least_percent) / 100) ** 2, sound.rate)
