"""The settings of what the body does while it is idle."""

from pydantic import Field

from hey_reachy.core.settings import Settings


class BodySettings(Settings):
    breathing: bool = True
    sleep_after_seconds: float = Field(600, ge=0)
