"""The settings of the emotion moves."""

from hey_reachy.core.settings import Folder, Settings


class EmotionSettings(Settings):
    emotions_dir: Folder | None = None


KINDS = (EmotionSettings,)
