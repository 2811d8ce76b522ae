"""The page's route for the model in use, and its trial of another."""

from typing import Any

from fastapi import APIRouter

from hey_reachy.core.chosen import Changed
from hey_reachy.core.errors import UsageError
from hey_reachy.features.models.checks import model
from hey_reachy.features.models.failover import Failover
from hey_reachy.features.models.language_model import LanguageModels
from hey_reachy.features.models.settings import ModelSettings
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import Children
from hey_reachy.launcher.memory import LANGUAGE_MODELS, Machine
from hey_reachy.launcher.processes import probe


def add_routes(api: APIRouter, backends: Failover) -> None:
    @api.get("/model")
    def in_use() -> dict[str, Any]:
        has_room = Machine.this_one().has_room_for_a_model
        return {"name": backends.first.model_id, "has_room": has_room}


def try_settings(
    changed: Changed, assets: Assets, settings: ModelSettings, children: Children
) -> None:
    if settings.llm_backend == "ollama":
        if changed & {"OLLAMA_HOST", "OLLAMA_MODEL"}:
            _try_ollama(assets, settings)
    elif any(name.startswith(("LLM_BACKEND", "OPENAI_", "BEDROCK_")) for name in changed):
        status, detail = model(assets, settings, children)
        if status == "fail":
            raise UsageError(detail)


def _try_ollama(assets: Assets, settings: ModelSettings) -> None:
    """One on this machine may be started yet, and set-up fetches the models that it knows."""
    host, name = settings.ollama_host, settings.ollama_model
    is_unknown = all(each.name != name for each in LANGUAGE_MODELS)
    if not probe(host, "/api/version"):
        if not host.is_local:
            raise UsageError(
                f"OLLAMA_HOST: Nothing answers at {host.url}. "
                "On that machine, let Ollama listen on the network."
            )
    elif name and is_unknown and not LanguageModels(assets, settings).first_present([name]):
        raise UsageError(f"OLLAMA_MODEL: Ollama does not have it. Run `ollama pull {name}`.")
