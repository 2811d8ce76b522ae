"""Starts Ollama if it is wanted, builds the back ends, and loads MiniLM."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from fastapi import APIRouter

from hey_reachy.core.errors import Unavailable, carrying_on
from hey_reachy.launcher.memory import Machine
from hey_reachy.launcher.setup import Setup
from hey_reachy.pipeline.models import checks
from hey_reachy.pipeline.models.backends import backend_named
from hey_reachy.pipeline.models.encoder import fetch_encoder
from hey_reachy.pipeline.models.ollama_models import (
    LanguageModels,
    always_thinks,
    needs_constraining,
)
from hey_reachy.pipeline.models.ollama_server import ensure_ollama
from hey_reachy.pipeline.models.realtime.server import RealtimeServer
from hey_reachy.pipeline.models.settings import ModelSettings, RealtimeSettings
from hey_reachy.pipeline.models.spending import Failover, Spending
from hey_reachy.pipeline.profiles.feature import the_profile_choice
from hey_reachy.wiring.app import App, Feature, Part, the_children
from hey_reachy.words.sentence_encoder import SentenceEncoder

log = logging.getLogger(__name__)


@Part
def the_backends(app: App) -> Failover:
    assets, settings, children = app.assets, app.settings(ModelSettings), the_children(app)
    models = LanguageModels(assets, settings)
    in_ollama = models.wanted
    if "ollama" in settings.backends:
        with carrying_on("Until then, requests that need the model will fail."):
            ensure_ollama(assets, settings, children, install=True)
            in_ollama = models.fetch(again=False)
    backends = []
    for name in settings.backends:
        shown = models.described(in_ollama) if name == "ollama" else None
        if thinks := always_thinks(shown):
            log.warning("%s always thinks first, which is slow. Try its instruct form.", in_ollama)
        backend = backend_named(name, settings, in_ollama, thinks=thinks)
        is_constrained = needs_constraining(settings, name, backend.model_id, shown)
        calling = "constrained" if is_constrained else "native"
        log.info("Model: %s on %s, with %s tool calling.", backend.model_id, name, calling)
        backends.append(replace(backend, is_constrained=is_constrained))
    return Failover(backends, Spending(settings), on_down=children.suspect)


@Part
def the_encoder(app: App) -> SentenceEncoder:
    with carrying_on("Until then requests and feelings are told by their words alone."):
        return SentenceEncoder(fetch_encoder(app.assets, again=False))
    return SentenceEncoder(None)


@Part
def the_realtime_server(app: App) -> RealtimeServer:
    """It is off unless the owner has chosen one."""
    settings = app.settings(RealtimeSettings)
    if mode := settings.hf_realtime_connection_mode:
        where = "Pollen's server on Hugging Face" if mode == "deployed" else "your server"
        log.info("Realtime: all but plain commands go to %s.", where)
    elif settings.hf_realtime_ws_url:
        log.info("Realtime: off. To use your server, set HF_REALTIME_CONNECTION_MODE=local.")
    return app.keep(RealtimeServer(settings, the_profile_choice(app)))


def _add_routes(app: App, api: APIRouter) -> None:
    @api.get("/model")
    def in_use() -> dict[str, Any]:
        settings, is_missing = app.settings(ModelSettings), False
        if settings.llm_backend == "ollama":
            is_missing = True
            with suppress(Unavailable):  # which the page then says
                is_missing = not LanguageModels(app.assets, settings).installed()
        name, has_room = the_backends(app).first.model_id, Machine.this_one().has_room_for_a_model
        return {"name": name, "has_room": has_room, "is_missing": is_missing}


def _name_downloads(app: App, setup: Setup) -> None:
    def fetch() -> str:
        ensure_ollama(app.assets, settings, the_children(app), install=True)
        return LanguageModels(app.assets, settings).fetch(again=True)

    settings = app.settings(ModelSettings)
    is_chosen = settings.ollama_model or not settings.ollama_host.is_local
    if "ollama" in settings.backends and (is_chosen or Machine.this_one().has_room_for_a_model):
        setup.need("Language model", fetch)
    setup.need("Sentence meaning", partial(fetch_encoder, app.assets))


MODELS = Feature(
    parts=[the_backends, the_encoder, the_realtime_server],
    routes=[_add_routes],
    checks=[checks.model, checks.fallback, checks.meaning, checks.realtime],
    downloads=[_name_downloads],
    trials=[checks.try_settings],
)
