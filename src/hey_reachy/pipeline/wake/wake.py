"""One request from top to bottom: hear, understand, act, say, forget.

After a failure the robot says only an apology. The cause goes to the log.
"""

import asyncio
import gc
import logging
import time
from dataclasses import replace
from functools import partial

from strands.types.exceptions import EventLoopException, MaxTokensReachedException

from hey_reachy.core.errors import AssistantError, ModelUnavailable
from hey_reachy.core.events import Outcome, Stage
from hey_reachy.core.heap import return_free_memory
from hey_reachy.core.installation import command
from hey_reachy.core.threads import DeadlinePassed, Stopped, run_until, unattended
from hey_reachy.devices.voice.speech import Reply, Voice
from hey_reachy.pipeline.models.backends import Backend
from hey_reachy.pipeline.models.realtime.model import RealtimeModel
from hey_reachy.pipeline.queue.reports import Reports, WakeResult
from hey_reachy.pipeline.queue.request import Request, Say, Stop, Task
from hey_reachy.pipeline.toolbox.gate import Asker
from hey_reachy.pipeline.toolbox.persona import Persona
from hey_reachy.pipeline.understanding.situation import OpenQuestion, Situation, Turn
from hey_reachy.pipeline.wake.agent import AgentSession
from hey_reachy.pipeline.wake.brain import Brain, realtime_model
from hey_reachy.pipeline.wake.executor import Executor
from hey_reachy.pipeline.wake.hooks import Pacing, hoped_reply
from hey_reachy.pipeline.wake.replier import NoAnswer
from hey_reachy.words.locale import reply

log = logging.getLogger(__name__)

Ending = tuple[Outcome, str]


class Wake:
    """It has a deadline, a stop signal and exactly one closing event, whatever happens."""

    def __init__(self, request: Request, brain: Brain, voice: Voice, reports: Reports) -> None:
        self._request = request
        self._asker = Asker.of(request)
        self._brain = brain
        self._reports = reports
        self._publish = partial(reports.tell, request)
        self._pacing = Pacing(request)
        voice.is_spoken_to = request.source in ("voice", "text", "touch")
        least = request.action.least_percent if isinstance(request.action, Say) else 0
        self._reply = Reply(voice, request.stop, self._pacing.may_speak, least)
        self._acting = brain.feelings.actor(self._publish)
        self._deadline = time.monotonic() + brain.limits.wake_timeout_seconds
        self._realtime: RealtimeModel | None = None

    def run(self) -> None:
        result = WakeResult(Outcome.FAILED, AssistantError.apology)
        try:
            heard = self._hear()
            result = self._answer(heard) if isinstance(heard, Task) else heard
        except AssistantError as error:
            log.error("%s", error)
            result = WakeResult(Outcome.FAILED, error.apology)
        except Exception:
            log.exception("The wake failed in a way that should not happen.")
        try:
            self._say(result)
        finally:
            self._forget(result)

    def _hear(self) -> Task | WakeResult:
        """A result, where the request needs no agent."""
        self._request.stopwatch.begin(Stage.UNDERSTANDING)
        self._reports.start(self._request)
        match action := self._request.action:
            case None:
                return WakeResult(Outcome.NOTHING_HEARD)
            case AssistantError():
                raise action
            case Say():
                action.opening(self._request.stop)
                return WakeResult(Outcome.ANSWERED, action.text)
            case Stop():
                self._brain.close_question()
                return action.then or WakeResult(Outcome.ANSWERED)
        return action

    def _answer(self, task: Task) -> WakeResult:
        """A second back end takes over if the first fails before anything is done or said."""
        persona = self._brain.personas.current(task.profile)
        situation = self._brain.situation(persona, self._asker)
        if not task.is_unasked:
            self._request.turn.when_over(self._brain.close_question)
        *preferred, last = self._brain.backends_for(task)
        for backend in preferred:
            halfway = (time.monotonic() + self._deadline) / 2  # a frozen one must leave some time
            result, may_repeat = self._attempt(task, persona, situation, backend, halfway)
            if not may_repeat:
                return result
            log.warning("The %s back end takes over.", last.name)
        return self._attempt(task, persona, situation, last, self._deadline)[0]

    def _attempt(
        self, task: Task, persona: Persona, situation: Situation, backend: Backend, patience: float
    ) -> tuple[WakeResult, bool]:
        """The agent lives only in here. Also tells whether another back end may start afresh."""
        brain, is_down = self._brain, False
        self._realtime = realtime = realtime_model(backend)
        agent = brain.fresh_agent(
            persona, backend, self._pacing, self._add_words, self._publish, self._asker
        )
        is_large = not backend.is_constrained
        situation = replace(situation, model_is_large=is_large, cancel=agent.cancel)
        executor = Executor(
            session=agent,
            maker=brain.planner.maker(situation),
            persona=persona,
            request=task.words or task.prompt,
            ends_early=brain.settings.end_turn_early and not realtime,  # it has the last word
        )

        if persona.name_for("play_emotion"):
            is_telling = executor.replier.is_telling
            self._reply.accompany = lambda said: (
                self._acting.show(said) if self._acting and is_telling.is_set() else None
            )

        async def understand_and_act() -> None:
            plan = await asyncio.to_thread(brain.plan, task, situation, model_sees=bool(realtime))
            if not self._request.turn.is_over:
                unattended(lambda: self._reply.expect(hoped_reply(plan, persona.known)))
            is_free = backend.is_free and not realtime
            await self._pacing.follow(plan, persona.known, is_model_free=is_free)
            await executor.carry_out(plan)

        def deadline() -> float:
            return patience if agent.is_untouched else self._deadline

        try:
            run_until(understand_and_act(), deadline, self._request.stop, agent.cancel)
            outcome, last_words = _judge(task, agent)
        except Exception as error:
            outcome, last_words = _explain(error, backend, agent)
            if is_down := agent.budget.is_waiting and outcome.is_failure:
                brain.backends.note_down(backend)
        agent.has_thought.set()
        if realtime:
            realtime.close()
        if outcome == Outcome.ANSWERED and not task.is_unasked:
            self._keep_the_turn(executor, last_words)
        uses, first_action_at = tuple(agent.tools.uses), agent.tools.first_action_at
        result = WakeResult(outcome, last_words, uses, agent.usage, first_action_at, backend)
        return result, is_down and agent.is_untouched

    def _keep_the_turn(self, executor: Executor, last_words: str) -> None:
        agent, request, ask = executor.session, executor.request, executor.question
        erases = any(agent.skills[use.name].workings.erases_history for use in agent.tools.done)
        is_public = self._asker == Asker.GUEST
        said = " ".join([*agent.said, last_words]).strip()
        turn = Turn(request, tuple(agent.tools.uses), said, is_public)
        question = OpenQuestion(request, ask, time.time(), is_public) if ask else None
        when_over = self._request.turn.when_over
        when_over(partial(self._brain.history.add, turn, question, erases=erases))
        if agent.gate.question:
            when_over(partial(self._brain.answers.open, agent.gate.question))

    def _add_words(self, words: str) -> None:
        if words:
            self._request.stopwatch.begin(Stage.VOICE)
            self._reply.add(words, self._realtime.recordings.of(words) if self._realtime else None)

    def _say(self, result: WakeResult) -> None:
        self._add_words(result.reply)
        self._reply.finish()
        self._request.turn.wait()
        if self._acting:
            self._acting.end()

    def _forget(self, result: WakeResult) -> None:
        gc.collect()  # after a failure, reference cycles would keep the agent alive
        acted = self._acting.uses if self._acting else ()
        said = replace(result, reply=self._reply.text, tools=(*result.tools, *acted))
        self._reports.finish(self._request, said, self._reply.began_at)
        return_free_memory()


def _judge(task: Task, session: AgentSession) -> Ending:
    """For a wake that ran to its end."""
    limit = session.budget.exceeded
    if session.budget.is_out_of_money:
        log.error("Today's model calls have reached %s. Plain commands still work.", limit)
        return Outcome.BUDGET_EXCEEDED, "Sorry, I've reached today's spending limit."
    if limit:
        log.error(
            "The wake kept calling tools until %s. Raise that, or choose a stronger model.", limit
        )
        return Outcome.BUDGET_EXCEEDED, "Sorry, I got stuck on that."
    if apology := session.tools.apology():
        return Outcome.FAILED, apology
    if task.only in session.skills and not session.tools.has_done(task.only):
        log.error("The model did not call %s. Choose a stronger model.", task.only)
        return Outcome.FAILED, AssistantError.apology
    owes_a_word = "moves" in session.effects() and not (session.said or session.chose_silence)
    return Outcome.ANSWERED, reply("done") if owes_a_word else ""


def _explain(error: Exception, backend: Backend, session: AgentSession) -> Ending:
    """For a wake that was cut short."""
    model_was_busy = session.budget.is_waiting
    cause = error.original_exception if isinstance(error, EventLoopException) else error
    if isinstance(cause, Stopped):
        return Outcome.INTERRUPTED, ""
    if isinstance(cause, DeadlinePassed):
        tool = "".join(f"the tool {use.name}" for use in session.tools.uses[-1:])
        log.error(
            "The wake passed its deadline, waiting for %s. "
            f"Raise WAKE_TIMEOUT_SECONDS, or run {command('doctor')}.",
            f"the {backend.name} back end" if model_was_busy else tool or "the sensor tables",
        )
        return Outcome.TIMED_OUT, "Sorry, that took too long."
    if isinstance(cause, AssistantError):
        log.error("%s", cause)
        return Outcome.FAILED, cause.apology
    if isinstance(cause, MaxTokensReachedException):
        log.error(
            "The model reached its token limit, reasoning or rambling, before it answered. "
            "Choose a model that does not think aloud."
        )
        return Outcome.FAILED, NoAnswer.apology
    if not model_was_busy:
        log.error("The wake failed in a way that should not happen.", exc_info=cause)
        return Outcome.FAILED, AssistantError.apology
    log.error(
        "The %s back end failed: %s: %s. %s",
        backend.name,
        type(cause).__name__,
        str(cause).rstrip("."),
        backend.remedy,
        exc_info=log.isEnabledFor(logging.DEBUG),
    )
    return Outcome.FAILED, ModelUnavailable.apology
