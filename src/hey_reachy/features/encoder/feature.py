"""Loads MiniLM, or does without it."""

from hey_reachy.core.errors import carrying_on
from hey_reachy.features.encoder.setup import fetch_encoder
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.launcher.assets import Assets


class EncoderFeature:
    encoder: SentenceEncoder

    def __init__(self, assets: Assets) -> None:
        self.encoder = SentenceEncoder(None)
        with carrying_on("Until then requests and feelings are told by their words alone."):
            self.encoder = SentenceEncoder(fetch_encoder(assets, again=False))
