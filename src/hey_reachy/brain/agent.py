"""Builds a fresh agent for one task, runs it within its limits, and lets it go."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from strands.models import Model

from hey_reachy.body.mover import Mover
from hey_reachy.brain.backends import Backend
from hey_reachy.brain.budget import ModelCallBudget
from hey_reachy.brain.constrained import ConstrainedModel
from hey_reachy.brain.deadline import run_until
from hey_reachy.brain.deciding import Decider
from hey_reachy.brain.dialogue import Dialogue
from hey_reachy.brain.failover import Failover
from hey_reachy.brain.history import History, Turn
from hey_reachy.brain.persona import SWITCHED_OFF, Persona, Personas
from hey_reachy.brain.pondering import Pondering
from hey_reachy.brain.spending import MeteredModel
from hey_reachy.brain.task import Task, Thought
from hey_reachy.brain.verdict import explain, judge
from hey_reachy.events import Outcome, ToolUse
from hey_reachy.settings import Settings
from hey_reachy.tools.notes import PRIVATE_TOOLS

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Wake:
    """What a wake lends the brain."""

    deadline: float
    """Monotonic."""
    stop: threading.Event
    say: Callable[[str], None]
    """Takes sentences as they are ready."""
    on_use: Callable[[ToolUse], None]


@dataclass(frozen=True)
class Brain:
    settings: Settings
    backends: Failover
    personas: Personas
    decider: Decider
    history: History
    body: Mover

    def think(self, task: Task, wake: Wake) -> Thought:
        """The thought's reply is the last sentence, if `say` has not had them all."""
        persona, past = self.personas.current(task.profile), self.history.recent()
        past = [turn for turn in past if turn.is_public or not task.is_guest]
        if task.one_emotion and not persona.name_for("play_emotion"):
            return Thought(Outcome.ANSWERED, SWITCHED_OFF)
        if self.settings.reflexes:
            task = self.decider.reader.instinct.asked_anew(task, past)
        *preferred, last = self.backends.in_order()
        for backend in preferred:
            # A frozen server must leave the other some time.
            thought, may_repeat = self._attempt(task, persona, past, backend, wake, share=0.5)
            if not may_repeat:
                return thought
            log.warning("The %s back end takes over.", last.name)
        return self._attempt(task, persona, past, last, wake, share=1.0)[0]

    def _attempt(
        self,
        task: Task,
        persona: Persona,
        past: Sequence[Turn],
        backend: Backend,
        wake: Wake,
        share: float,
    ) -> tuple[Thought, bool]:
        """Also whether the back end failed before anything was done or said."""
        pondering = Pondering(self.body)
        dialogue = self._dialogue(task, persona, past, backend, pondering, wake)
        patience = time.monotonic() + share * (wake.deadline - time.monotonic())

        def is_untouched() -> bool:
            return dialogue.budget.is_waiting and not (dialogue.said or dialogue.tools.uses)

        work = self.decider.carry_out(task, past, dialogue, is_small=backend.is_constrained)
        is_down = False
        try:
            run_until(
                work,
                lambda: patience if is_untouched() else wake.deadline,
                wake.stop,
                dialogue.cancel,
            )
            outcome, reply = judge(task, dialogue)
        except Exception as error:
            outcome, reply = explain(error, backend, dialogue)
            if is_down := dialogue.budget.is_waiting and outcome.is_failure:
                self.backends.note_down(backend)
        pondering.end()
        tools, usage = tuple(dialogue.tools.uses), dialogue.usage
        if outcome == Outcome.ANSWERED and not task.is_unasked:
            said = " ".join([*dialogue.said, reply]).strip()
            is_public = task.is_guest and not any(use.name in PRIVATE_TOOLS for use in tools)
            self.history.add(Turn(task.words or task.prompt, tools, said, is_public))
        thought = Thought(outcome, reply, tools, usage, dialogue.tools.first_action_at, backend)
        return thought, is_down and is_untouched()

    def _dialogue(
        self,
        task: Task,
        persona: Persona,
        past: Sequence[Turn],
        backend: Backend,
        pondering: Pondering,
        wake: Wake,
    ) -> Dialogue:
        settings, spending = self.settings, self.backends.spending
        daily_limit = partial(spending.limit_reached, backend)
        budget = ModelCallBudget(settings.max_model_calls, settings.max_tool_calls, daily_limit)
        if backend.is_constrained:
            model: Model = ConstrainedModel(backend)
            prompt, shown = persona.constrained_prompt, list(persona.offered)
        else:
            recent = [use.name for turn in past[-1:] for use in turn.tools]
            model, prompt = backend.model, persona.native_prompt
            shown = persona.shown(task.words or task.prompt, recent)
        metered = MeteredModel(model, backend, spending)
        return Dialogue(metered, prompt, shown, persona, budget, pondering, wake.say, wake.on_use)
