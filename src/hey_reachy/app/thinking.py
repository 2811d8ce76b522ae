"""Builds the brain."""

import logging
from dataclasses import replace

from hey_reachy.app.engines import Engines
from hey_reachy.app.mode import Mode
from hey_reachy.app.owning import Belongings, build_registry
from hey_reachy.body.dances import dance_names
from hey_reachy.brain import prompt
from hey_reachy.brain.agent import Brain
from hey_reachy.brain.backends import Backend, backend_named
from hey_reachy.brain.deciding import Decider
from hey_reachy.brain.failover import Failover
from hey_reachy.brain.history import History
from hey_reachy.brain.instinct import Instinct
from hey_reachy.brain.persona import Personas
from hey_reachy.brain.reading import Reader
from hey_reachy.brain.sensors.asking import SensorQuestions
from hey_reachy.brain.sensors.vocabulary import Vocabulary
from hey_reachy.brain.spending import Spending
from hey_reachy.errors import carrying_on
from hey_reachy.language.classifier import Classifier
from hey_reachy.language.errands import Errands
from hey_reachy.language.feelings import Feelings
from hey_reachy.language.meaning import Meaning
from hey_reachy.language.reflexes import Reflexes
from hey_reachy.language.tagger import Tagger
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.tool_calling import needs_constraining
from hey_reachy.memory.recall import Recall

log = logging.getLogger(__name__)


def build_brain(assets: Assets, engines: Engines, own: Belongings, mode: Mode) -> Brain:
    settings, emotions = assets.settings, list(engines.emotions)
    meaning = Meaning(None)
    with carrying_on("Until then requests and feelings are told by their words alone."):
        meaning = Meaning(assets.fetch_meaning_model(again=False))
    registry = build_registry(assets, engines, own, mode)
    personas = Personas(own.choice, own.access, registry, meaning, emotions)
    persona = personas.current()
    if off := [tool.name for tool in registry.drop_ins if not persona.name_for(tool.name)]:
        log.info("Tools: the profile %s does not list %s.", persona.profile.name, ", ".join(off))
    feelings = Feelings(emotions, meaning)
    dances = dance_names() if settings.reflexes else ()
    names = [*registry.entries(), *(tool.tool_name for tool in registry.always)]
    reflexes = Reflexes(feelings, names, settings.reflexes_file, dances)
    errands = Errands(lambda words: bool(own.facts.matching(words)), own.choice.shelf.files)
    instinct = Instinct(reflexes, feelings, errands)
    reader = Reader(instinct, Classifier("intents", meaning), Tagger(meaning))
    sensors = SensorQuestions(engines.lake, Vocabulary())
    decider = Decider(settings, reader, meaning, sensors, Recall(own.facts, meaning), emotions)
    first, *second = (_backend(assets, name, engines, personas) for name in settings.backends)
    backends = Failover(first, next(iter(second), None), Spending(settings))
    ttl_seconds = settings.session_ttl if settings.session_memory else 0
    history = History(settings.history_file, ttl_seconds, settings.session_window, mode.dry_run)
    return Brain(settings, backends, personas, decider, history, engines.body)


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
