"""How a wake ended, and what the robot says about it. The cause goes to the log."""

import logging

from strands.types.exceptions import EventLoopException, MaxTokensReachedException

from hey_reachy.core.deadline import DeadlinePassed, Stopped
from hey_reachy.core.errors import AssistantError, ModelUnavailable
from hey_reachy.core.events import Outcome
from hey_reachy.core.installation import command
from hey_reachy.features.brain.agent import AgentSession, NoAnswer
from hey_reachy.features.models.backends import Backend
from hey_reachy.features.queue.request import Task
from hey_reachy.language.locale import reply

log = logging.getLogger(__name__)

Ending = tuple[Outcome, str]


def judge(task: Task, session: AgentSession) -> Ending:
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
    if task.only in session.skills and not session.tools.succeeded(task.only):
        log.error("The model did not call %s. Choose a stronger model.", task.only)
        return Outcome.FAILED, AssistantError.apology
    moved = any(session.skills[use.name].effect == "moves" for use in session.tools.uses if use.ok)
    owes_a_word = moved and not (session.said or session.chose_silence)
    return Outcome.ANSWERED, reply("done") if owes_a_word else ""


def explain(error: Exception, backend: Backend, session: AgentSession) -> Ending:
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
