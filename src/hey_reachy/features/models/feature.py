"""Starts Ollama if it is wanted, and builds the back ends."""

import logging
from dataclasses import replace

from hey_reachy.core.errors import carrying_on
from hey_reachy.features.models.backends import backend_named
from hey_reachy.features.models.failover import Failover
from hey_reachy.features.models.language_model import LanguageModels
from hey_reachy.features.models.ollama_server import ensure_ollama
from hey_reachy.features.models.settings import ModelSettings
from hey_reachy.features.models.spending import Spending
from hey_reachy.features.models.tool_calling import needs_constraining
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import Children

log = logging.getLogger(__name__)


class ModelsFeature:
    backends: Failover

    def __init__(self, assets: Assets, settings: ModelSettings, children: Children) -> None:
        models = LanguageModels(assets, settings)
        in_ollama = models.wanted
        if "ollama" in settings.backends:
            with carrying_on("Until then, requests that need the model will fail."):
                ensure_ollama(assets, settings, children, install=True)
                in_ollama = models.fetch(again=False)
        backends = []
        for name in settings.backends:
            backend = backend_named(name, settings, in_ollama)
            is_constrained = needs_constraining(assets, settings, name, backend.model_id)
            calling = "constrained" if is_constrained else "native"
            log.info("Model: %s on %s, with %s tool calling.", backend.model_id, name, calling)
            backends.append(replace(backend, is_constrained=is_constrained))
        self.backends = Failover(backends, Spending(settings), on_down=children.suspect)
