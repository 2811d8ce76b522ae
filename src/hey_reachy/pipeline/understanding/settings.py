"""The settings of understanding."""

from hey_reachy.core.settings import File, Settings


class UnderstandingSettings(Settings):
    emotion_prefix: str = "play emotion"
    reflexes: bool = True
    reflexes_file: File | None = None
