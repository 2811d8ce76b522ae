"""The page's route for microphones, and its trial of a new wake phrase."""

from fastapi import APIRouter

from hey_reachy.core.chosen import Changed
from hey_reachy.core.settings import is_none
from hey_reachy.features.ears.kaldi import VoskModel
from hey_reachy.features.ears.settings import EarSettings
from hey_reachy.features.ears.setup import vosk_model
from hey_reachy.features.ears.teaching import TaughtPhrases
from hey_reachy.features.robot.sound_cards import SoundCards
from hey_reachy.launcher.assets import Assets


def add_routes(api: APIRouter, cards: SoundCards) -> None:
    @api.get("/microphones")
    def microphones() -> list[str]:
        return cards.names("input")


def try_settings(
    changed: Changed, assets: Assets, settings: EarSettings, cards: SoundCards
) -> None:
    if "WAKE_PHRASE" in changed:
        phrase = TaughtPhrases(settings.reachy_data_dir).phrase(settings.wake_phrase)
        if folder := vosk_model(assets, settings):
            phrase.checked(VoskModel(folder))
    if "MIC_DEV" in changed and settings.mic_dev and not is_none(settings.mic_dev):
        cards.find("input", settings.mic_dev)
