"""The settings of the robot's sound card, which the ears and the voice share."""

from hey_reachy.core.settings import Settings


class SoundSettings(Settings):
    reachy_audio_card: str | None = None
