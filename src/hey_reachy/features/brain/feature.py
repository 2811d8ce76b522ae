"""Starts the one worker."""

import logging
from functools import partial

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.brain.brain import Brain
from hey_reachy.features.brain.examples import Examples
from hey_reachy.features.brain.history import History
from hey_reachy.features.brain.priming import Primer
from hey_reachy.features.brain.settings import BrainSettings
from hey_reachy.features.brain.wake import Wake
from hey_reachy.features.emotions.acting import Acting
from hey_reachy.features.emotions.library import Emotions
from hey_reachy.features.emotions.picker import EmotionPicker
from hey_reachy.features.facts.recall import Recall
from hey_reachy.features.gate.answers import Answers
from hey_reachy.features.gate.choices import Choices
from hey_reachy.features.models.backends import Backend
from hey_reachy.features.models.failover import Failover
from hey_reachy.features.models.settings import ModelSettings
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.reports import Reports
from hey_reachy.features.realtime.server import RealtimeServer
from hey_reachy.features.tools.persona import Persona, Personas
from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.features.voice.speech import LONGEST_SPEECH_SECONDS, Voice
from hey_reachy.language.prompt import MAX_SMALL_PROFILE_CHARS, warn_if_tight
from hey_reachy.understanding.planner import Planner

log = logging.getLogger(__name__)


SPARE_SECONDS = 5.0


class BrainFeature:
    brain: Brain
    primer: Primer

    def __init__(
        self,
        life: Lifetime,
        mode: Mode,
        settings: BrainSettings,
        models: ModelSettings,
        backends: Failover,
        realtime: RealtimeServer,
        personas: Personas,
        planner: Planner,
        recall: Recall,
        choices: Choices,
        answers: Answers,
        last_change: LastChange,
        body: Mover,
        emotions: Emotions,
        picker: EmotionPicker,
        voice: Voice,
        queue: Queue,
        reports: Reports,
    ) -> None:
        def run_the_next_wake() -> float:
            if request := queue.take():
                Wake(request, self.brain, voice, reports).run()
            return 0

        ttl_seconds = settings.session_ttl if settings.session_memory else 0
        history = History(settings.history_file, ttl_seconds, settings.session_window, mode.dry_run)
        self.brain = Brain(
            settings=settings,
            limits=models,
            backends=backends,
            realtime=realtime,
            personas=personas,
            examples=life.keep(Examples()),
            planner=planner,
            recall=recall,
            history=history,
            choices=choices,
            answers=answers,
            last_change=last_change,
            body=body,
            acting=partial(Acting, body, emotions, picker),
        )
        for backend in backends.all:
            _warn_of_a_long_prompt(personas.current(), backend, models)
        self.primer = life.keep(Primer(backends.first, personas, self.brain.examples))
        life.subscribe(self.primer)
        if mode.is_live:
            life.repeat("The conversation", history.expire)
        life.repeat("The worker", run_the_next_wake)
        life.on_stop(queue.close)
        longest = settings.wake_timeout_seconds + LONGEST_SPEECH_SECONDS + SPARE_SECONDS
        life.watch("worker", lambda: queue.running_seconds < longest)


def _warn_of_a_long_prompt(persona: Persona, backend: Backend, settings: ModelSettings) -> None:
    if backend.is_constrained and len(persona.profile.instructions) > MAX_SMALL_PROFILE_CHARS:
        log.warning(
            "Profile %s: a small model gets only its first %d characters.",
            persona.profile.name,
            MAX_SMALL_PROFILE_CHARS,
        )
    if backend.name == "ollama":
        prefix = persona.prefix(is_constrained=backend.is_constrained)
        warn_if_tight(*prefix, settings.ollama_context_tokens)
