"""How a wake ended, and what the robot says about it. The cause goes to the log."""

import logging

from strands.types.exceptions import EventLoopException, MaxTokensReachedException

from hey_reachy.brain.backends import Backend
from hey_reachy.brain.deadline import DeadlinePassed, Stopped
from hey_reachy.brain.dialogue import Dialogue, NoAnswer
from hey_reachy.brain.task import Task
from hey_reachy.errors import AssistantError, ModelUnavailable
from hey_reachy.events import Outcome
from hey_reachy.installation import command
from hey_reachy.language.arguments import MOVES, OTHER_MOVES

log = logging.getLogger(__name__)

Verdict = tuple[Outcome, str]


def judge(task: Task, dialogue: Dialogue) -> Verdict:
    """For a wake that ran to its end."""
    limit = dialogue.budget.exceeded
    if dialogue.budget.is_out_of_money:
        log.error("Today's model calls have reached %s. Plain commands still work.", limit)
        return Outcome.BUDGET_EXCEEDED, "Sorry, I've reached today's spending limit."
    if limit:
        log.error(
            "The wake kept calling tools until %s. Raise that, or choose a stronger model.", limit
        )
        return Outcome.BUDGET_EXCEEDED, "Sorry, I got stuck on that."
    if apology := dialogue.tools.apology():
        return Outcome.FAILED, apology
    if task.one_emotion and not dialogue.tools.succeeded("play_emotion"):
        log.error("The model played no emotion move. Choose a stronger model.")
        return Outcome.FAILED, AssistantError.apology
    moved = any(use.name in (*MOVES, *OTHER_MOVES) for use in dialogue.tools.uses)
    owes_a_word = moved and not (dialogue.said or dialogue.chose_silence)
    return Outcome.ANSWERED, "Done." if owes_a_word else ""


def explain(error: Exception, backend: Backend, dialogue: Dialogue) -> Verdict:
    """For a wake that was cut short."""
    model_was_busy = dialogue.budget.is_waiting
    cause = error.original_exception if isinstance(error, EventLoopException) else error
    if isinstance(cause, Stopped):
        return Outcome.INTERRUPTED, ""
    if isinstance(cause, DeadlinePassed):
        tool = "".join(f"the tool {use.name}" for use in dialogue.tools.uses[-1:])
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
