"""Builds the brain."""

import logging
from dataclasses import replace

from hey_reachy.app.engines import Engines
from hey_reachy.app.mode import Mode
from hey_reachy.app.owning import Belongings, build_registry
from hey_reachy.brain import prompt
from hey_reachy.brain.backends import Backend, backend_named
from hey_reachy.brain.failover import Failover
from hey_reachy.brain.history import History
from hey_reachy.brain.persona import Personas
from hey_reachy.brain.spending import Spending
from hey_reachy.brain.thinking import Brain
from hey_reachy.core.errors import carrying_on
from hey_reachy.language.classifier import Classifier
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.tool_calling import needs_constraining
from hey_reachy.memory.recall import Recall
from hey_reachy.skills.toolbox import skills_of, slots_of
from hey_reachy.understanding.planner import Planner
from hey_reachy.understanding.sentences import SentenceMatcher
from hey_reachy.understanding.shortlist import Shortlist
from hey_reachy.understanding.slots import common_slots
from hey_reachy.understanding.templates import Templates
from hey_reachy.understanding.values import ValueReader

log = logging.getLogger(__name__)


def load_encoder(assets: Assets) -> SentenceEncoder:
    with carrying_on("Until then requests and feelings are told by their words alone."):
        return SentenceEncoder(assets.fetch_encoder(again=False))
    return SentenceEncoder(None)


def build_brain(
    assets: Assets,
    engines: Engines,
    own: Belongings,
    encoder: SentenceEncoder,
    groups: list[object],
    mode: Mode,
) -> Brain:
    settings = assets.settings
    registry = build_registry(assets, engines, own, skills_of(*groups), mode)
    personas = Personas(own.choice, own.access, registry, list(engines.emotions))
    persona = personas.current()
    if off := [tool.name for tool in registry.drop_ins if not persona.name_for(tool.name)]:
        log.info("Tools: the profile %s does not list %s.", persona.profile.name, ", ".join(off))
    slots = common_slots() | slots_of(*groups)
    planner = Planner(
        SentenceMatcher(Templates(registry.skills(), slots, settings.reflexes_file), slots),
        Shortlist(encoder, Classifier("intents", encoder)),
        ValueReader(encoder, slots),
        always_asks_model=not settings.reflexes,
    )
    first, *second = (_backend(assets, name, engines, personas) for name in settings.backends)
    backends = Failover(first, next(iter(second), None), Spending(settings))
    ttl_seconds = settings.session_ttl if settings.session_memory else 0
    history = History(settings.history_file, ttl_seconds, settings.session_window, mode.dry_run)
    return Brain(
        settings, backends, personas, planner, Recall(own.facts, encoder), history, engines.body
    )


def _backend(assets: Assets, name: str, engines: Engines, personas: Personas) -> Backend:
    backend = backend_named(name, assets.settings, engines.ollama_model)
    is_constrained, persona = needs_constraining(assets, name, backend.model_id), personas.current()
    if is_constrained and len(persona.profile.instructions) > prompt.MAX_SMALL_PROFILE_CHARS:
        log.warning(
            "Profile %s: a small model gets only its first %d characters.",
            persona.profile.name,
            prompt.MAX_SMALL_PROFILE_CHARS,
        )
    if name == "ollama":
        context_tokens = assets.settings.ollama_context_tokens
        prompt.warn_if_tight(*persona.prefix(is_constrained=is_constrained), context_tokens)
    calling = "constrained" if is_constrained else "native"
    log.info("Model: %s on %s, with %s tool calling.", backend.model_id, name, calling)
    return replace(backend, is_constrained=is_constrained)
