"""One task from top to bottom: plan it, carry the plan out with a fresh agent, and remember it."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from hey_reachy.body.mover import Mover
from hey_reachy.brain.agent import AgentSession
from hey_reachy.brain.backends import Backend
from hey_reachy.brain.budget import ModelCallBudget
from hey_reachy.brain.constrained import ConstrainedModel
from hey_reachy.brain.deadline import run_until
from hey_reachy.brain.executor import Executor
from hey_reachy.brain.failover import Failover
from hey_reachy.brain.history import History
from hey_reachy.brain.outcome import explain, judge
from hey_reachy.brain.persona import Persona, Personas
from hey_reachy.brain.spending import MeteredModel
from hey_reachy.brain.task import Task, WakeResult
from hey_reachy.brain.thinking_motion import ThinkingMotion
from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import Outcome, ToolUse
from hey_reachy.core.settings import Settings
from hey_reachy.language.locale import reply
from hey_reachy.memory.recall import Recall
from hey_reachy.skills.plan import Choose, Converse, Plan, Say, Talk, Wording
from hey_reachy.skills.toolbox import built_in_traits
from hey_reachy.understanding.planner import Planner
from hey_reachy.understanding.situation import OpenQuestion, Situation, Turn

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
    planner: Planner
    recall: Recall
    history: History
    body: Mover

    def think(self, task: Task, wake: Wake) -> WakeResult:
        """The result's reply is the last sentence, if `say` has not had them all."""
        persona = self.personas.current(task.profile)
        situation = self._situation(task, persona)
        if not task.is_unasked:
            self.history.close_question()
        *preferred, last = self.backends.in_order()
        for backend in preferred:
            # A frozen server must leave the other some time.
            result, may_repeat = self._attempt(task, persona, situation, backend, wake, share=0.5)
            if not may_repeat:
                return result
            log.warning("The %s back end takes over.", last.name)
        return self._attempt(task, persona, situation, last, wake, share=1.0)[0]

    def explain(self, task: Task) -> Plan:
        """The plan that `think` would start from."""
        situation = self._situation(task, self.personas.current(task.profile))
        return self._plan(
            task, replace(situation, model_is_large=not self.backends.first.is_constrained)
        )

    def _situation(self, task: Task, persona: Persona) -> Situation:
        past = [turn for turn in self.history.recent() if turn.is_public or not task.is_guest]
        question = self.history.open_question()
        if question and task.is_guest and not question.is_public:
            question = None
        return Situation(
            persona.known, persona.name_for, past, question, partial(self._facts_on, task)
        )

    def _facts_on(self, task: Task, words: str) -> list[tuple[float, str]]:
        try:
            return [] if task.is_guest else self.recall.relevant(words)
        except Unavailable as error:
            log.warning("The model was told no facts. %s", error)
            return []

    def _plan(self, task: Task, situation: Situation) -> Plan:
        if task.only and not situation.name_for(task.only):
            return Plan("given", (Say(reply("switched_off")),))
        if task.only and not self.settings.reflexes:
            choice = Choose((task.only,), Wording(task.words), otherwise=())
            return Plan(
                "model",
                (Converse(task.prompt, only=task.only) if situation.model_is_large else choice,),
            )
        if task.steps:
            return Plan(
                "given", self.planner.maker(situation).bound(task.steps, quietly=task.is_unasked)
            )
        if task.words:
            return self.planner.plan(task.words, situation, task.prompt)
        return Plan(
            "model", (Converse(task.prompt) if situation.model_is_large else Talk(task.prompt),)
        )

    def _attempt(
        self,
        task: Task,
        persona: Persona,
        situation: Situation,
        backend: Backend,
        wake: Wake,
        share: float,
    ) -> tuple[WakeResult, bool]:
        """Also whether the back end failed before anything was done or said."""
        motion = ThinkingMotion(self.body)
        session = self._session(task, persona, backend, motion, wake)
        situation = replace(
            situation, model_is_large=not backend.is_constrained, cancel=session.cancel
        )
        request = task.words or task.prompt
        maker, encoder = self.planner.maker(situation), self.planner.shortlist.encoder
        executor = Executor(session, maker, encoder, request, self.settings.end_turn_early)
        patience = time.monotonic() + share * (wake.deadline - time.monotonic())

        async def work() -> None:
            plan = await asyncio.to_thread(self._plan, task, situation)
            for step in (each for each in plan.steps if isinstance(each, Converse)):
                recent = [use.name for turn in situation.past[-1:] for use in turn.tools]
                added = [name for name in recent if name not in built_in_traits()]
                session.show(persona.shown([*added, *step.likely]))
            await executor.carry_out(plan.steps)

        def is_untouched() -> bool:
            return session.budget.is_waiting and not (session.said or session.tools.uses)

        is_down = False
        try:
            run_until(
                work(),
                lambda: patience if is_untouched() else wake.deadline,
                wake.stop,
                session.cancel,
            )
            outcome, last_words = judge(task, session)
        except Exception as error:
            outcome, last_words = explain(error, backend, session)
            if is_down := session.budget.is_waiting and outcome.is_failure:
                self.backends.note_down(backend)
        motion.end()
        tools = tuple(session.tools.uses)
        if outcome == Outcome.ANSWERED and not task.is_unasked:
            is_private = any(persona.known[use.name].traits.is_private for use in tools if use.ok)
            is_public = task.is_guest and not is_private
            ask = executor.question
            said = " ".join([*session.said, last_words]).strip()
            self.history.add(
                Turn(request, tools, said, is_public),
                OpenQuestion(request, ask, time.time(), is_public) if ask else None,
            )
        result = WakeResult(
            outcome, last_words, tools, session.usage, session.tools.first_action_at, backend
        )
        return result, is_down and is_untouched()

    def _session(
        self, task: Task, persona: Persona, backend: Backend, motion: ThinkingMotion, wake: Wake
    ) -> AgentSession:
        settings, spending = self.settings, self.backends.spending
        daily_limit = partial(spending.limit_reached, backend)
        model = ConstrainedModel(backend) if backend.is_constrained else backend.model
        return AgentSession(
            MeteredModel(model, backend, spending),
            persona.small_prompt if backend.is_constrained else persona.large_prompt,
            persona.permitted,
            ModelCallBudget(settings.max_model_calls, settings.max_tool_calls, daily_limit),
            motion,
            wake.say,
            wake.on_use,
            is_guest=task.is_guest,
        )
