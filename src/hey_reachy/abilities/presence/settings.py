"""The settings of watching for people and cats."""

from pydantic import Field

from hey_reachy.core.settings import Settings


class PresenceSettings(Settings):
    idle_watch: bool = False
    idle_interval: float = Field(10, ge=0.1, le=3600)


KINDS = (PresenceSettings,)
