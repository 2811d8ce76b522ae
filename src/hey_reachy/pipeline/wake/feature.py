"""Starts the one worker."""

import logging

from hey_reachy.devices.voice.feature import the_voice
from hey_reachy.devices.voice.speech import LONGEST_SPEECH_SECONDS
from hey_reachy.pipeline.models.backends import Backend
from hey_reachy.pipeline.models.feature import the_backends
from hey_reachy.pipeline.models.settings import ModelSettings
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.toolbox.feature import the_personas
from hey_reachy.pipeline.toolbox.persona import Persona
from hey_reachy.pipeline.wake.brain import Brain
from hey_reachy.pipeline.wake.history import History
from hey_reachy.pipeline.wake.priming import Primer
from hey_reachy.pipeline.wake.settings import WakeSettings
from hey_reachy.pipeline.wake.small_models import Examples
from hey_reachy.pipeline.wake.wake import Wake
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.words.prompt import MAX_SMALL_PROFILE_CHARS, warn_if_tight

log = logging.getLogger(__name__)

SPARE_SECONDS = 5.0


@Part
def _the_history(app: App) -> History:
    settings = app.settings(WakeSettings)
    ttl_seconds = settings.session_ttl if settings.session_memory else 0
    history = History(settings.history_file, ttl_seconds, settings.session_window, app.mode.dry_run)
    if app.mode.is_live:
        app.repeat("The conversation", history.expire)
    return history


@Part
def _the_examples(app: App) -> Examples:
    return app.keep(Examples())


@Part
def the_brain(app: App) -> Brain:
    brain = Brain(app, _the_history(app), _the_examples(app))
    for backend in brain.backends.all:
        _warn_of_a_long_prompt(brain.personas.current(), backend, brain.limits)
    return brain


@Part
def the_primer(app: App) -> Primer:
    primer = app.keep(Primer(the_backends(app).first, the_personas(app), _the_examples(app)))
    app.subscribe(primer)
    if app.whole.is_ready:  # the model or the tools have changed
        primer.prime(wait_seconds=0)
    return primer


@Part
def _the_worker(app: App) -> None:
    """Each wake takes the newest parts, so a change of the settings stops none."""

    def run_the_next_wake() -> float:
        if request := queue.take():
            app.whole.wait_for_a_change()
            Wake(request, the_brain(app), the_voice(app), queue.reports).run()
        return 0

    def is_healthy() -> bool:
        longest = app.settings(ModelSettings).wake_timeout_seconds + LONGEST_SPEECH_SECONDS
        return queue.running_seconds < longest + SPARE_SECONDS

    queue = the_queue(app)
    app.repeat("The worker", run_the_next_wake)
    app.on_stop(queue.close)
    app.watch("worker", is_healthy)


def _warn_of_a_long_prompt(persona: Persona, backend: Backend, settings: ModelSettings) -> None:
    if backend.is_constrained and len(persona.profile.instructions) > MAX_SMALL_PROFILE_CHARS:
        log.warning(
            "Profile %s: a small model gets only its first %d characters.",
            persona.profile.name,
            MAX_SMALL_PROFILE_CHARS,
        )
    if backend.name == "ollama":
        prefix = persona.prefix(is_small=backend.is_constrained)
        warn_if_tight(*prefix, settings.ollama_context_tokens)


WAKE = Feature(parts=[the_brain, the_primer, _the_worker])
