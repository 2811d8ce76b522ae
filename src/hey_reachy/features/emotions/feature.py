"""Loads the emotion moves once."""

from hey_reachy.core.errors import carrying_on
from hey_reachy.features.emotions.library import Emotions, load_emotions
from hey_reachy.features.emotions.picker import EmotionPicker
from hey_reachy.features.emotions.settings import EmotionSettings
from hey_reachy.features.emotions.setup import fetch_emotions
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.launcher.assets import Assets


class EmotionsFeature:
    emotions: Emotions
    picker: EmotionPicker

    def __init__(self, assets: Assets, settings: EmotionSettings, encoder: SentenceEncoder) -> None:
        folder = None
        with carrying_on():
            folder = fetch_emotions(assets, settings, again=False)
        self.emotions = load_emotions(folder)
        self.picker = EmotionPicker(list(self.emotions), encoder)
