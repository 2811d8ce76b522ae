"""Decides what TOOL_CALLING=auto means for the model at hand."""

import logging
import re

from hey_reachy.features.models.language_model import LIST_SECONDS, OLLAMA_ERRORS, LanguageModels
from hey_reachy.features.models.settings import ModelSettings
from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)

FEWEST_PARAMETERS_FOR_NATIVE = 3e9


def needs_constraining(assets: Assets, settings: ModelSettings, backend: str, model: str) -> bool:
    if settings.tool_calling != "auto" or backend == "bedrock":
        return settings.tool_calling == "constrained" and backend != "bedrock"
    parameters = size_in(model)
    if backend == "ollama":
        try:
            shown = LanguageModels(assets, settings).client(LIST_SECONDS).show(model)
        except OLLAMA_ERRORS as error:
            log.debug("Going by the model's name, as Ollama did not describe it: %r", error)
        else:
            if shown.capabilities and "tools" not in shown.capabilities:
                return True
            parameters = (
                size_in((shown.details and shown.details.parameter_size) or "") or parameters
            )
    return 0 < parameters < FEWEST_PARAMETERS_FOR_NATIVE


def size_in(name: str) -> float:
    """0 where the name does not say. The "a3b" in "30b-a3b" is not the model's size."""
    found = re.search(r"(?i)(?<![a-z\d.])(\d+(?:\.\d+)?)([bm])(?![a-z\d])", name)
    return float(found[1]) * (1e9 if found[2] in "bB" else 1e6) if found else 0
