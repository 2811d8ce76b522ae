"""Installs Ollama, and fetches its model."""

from hey_reachy.features.models.language_model import LanguageModels
from hey_reachy.features.models.ollama_server import ensure_ollama
from hey_reachy.features.models.settings import ModelSettings
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import Children
from hey_reachy.launcher.setup import Setup


def set_up(setup: Setup, assets: Assets, settings: ModelSettings, children: Children) -> None:
    def fetch() -> str:
        ensure_ollama(assets, settings, children, install=True)
        return LanguageModels(assets, settings).fetch(again=True)

    if "ollama" in settings.backends:
        setup.need("Language model", fetch)
