"""Fetches everything that is missing. One part's failure does not stop the others."""

import logging
from collections.abc import Callable
from functools import partial

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.settings import is_none
from hey_reachy.launcher.assets import PIPER_NAME, Assets
from hey_reachy.launcher.children import Children
from hey_reachy.launcher.language_model import LanguageModels
from hey_reachy.launcher.ollama_server import ensure_ollama
from hey_reachy.launcher.vision_setup import install_vision, ollama_vision_model, pull_vision
from hey_reachy.profiles.shelf import Shelf

log = logging.getLogger(__name__)


def set_up(assets: Assets, children: Children, *, vision: bool) -> bool:
    """Return whether every needed part is there. Emotions and vision are optional."""
    settings = assets.settings

    def language_model() -> str:
        ensure_ollama(assets, children, install=True)
        return LanguageModels(assets).fetch(again=True)

    needed = [_step("Sentence meaning", assets.fetch_encoder)]
    if not is_none(settings.mic_dev):
        needed.append(_step("Listening", assets.fetch_vosk_model))
        if settings.transcriber == "whisper":
            needed.append(_step("Transcription", assets.fetch_whisper_model))
    if not is_none(settings.audio_out):
        needed.append(_step("Voice", assets.fetch_piper_voice))
        shelf = Shelf(settings.reachy_data_dir, settings.reachy_mini_external_profiles_directory)
        for name in filter(PIPER_NAME.fullmatch, {each.voice for each in shelf.read_all()[0]}):
            _step("A profile's voice (optional)", partial(assets.fetch_piper_voice, name))
    _step("Emotion library (optional)", lambda: assets.fetch_emotions(again=True))
    if "ollama" in settings.backends:
        needed.append(_step("Language model", language_model))
    if vision and (in_ollama := ollama_vision_model(settings)):
        _step("Vision (optional)", partial(pull_vision, assets, children, in_ollama))
    elif vision and not settings.cosmos_url:
        _step("Vision (optional)", lambda: install_vision(assets))
    return all(needed)


def _step(part: str, fetch: Callable[[], object]) -> bool:
    try:
        log.info("%s: %s", part, fetch())
    except Unavailable as error:
        log.warning("%s: %s", part, error)
        return False
    return True
