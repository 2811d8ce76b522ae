"""Failures that a user can act on. Each message names the cause and the remedy."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

log = logging.getLogger(__name__)


class AssistantError(Exception):
    """A failure with a message for the log and an apology for the speaker."""

    apology = "Sorry, I couldn't do that."


class UsageError(AssistantError):
    """A wrong argument, setting or input file. A command exits with status 2."""


class WrongField(UsageError):
    """The page shows it at the field of that name."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class TooLong(UsageError):
    """Half of it might mean something else, so none of it is acted on."""

    apology = "Sorry, that was too long for me, so I did nothing."


class Unavailable(AssistantError):
    """A part is missing or down, so its ability is lost until it returns."""


class RobotUnavailable(Unavailable):
    apology = "Sorry, I can't move right now."


class RobotInUse(RobotUnavailable):
    apology = "Sorry, another program is moving me right now."


class VisionUnavailable(Unavailable):
    apology = "Sorry, I can't see right now."


class LakeUnavailable(Unavailable):
    apology = "Sorry, I can't read my sensor data right now."


class ModelUnavailable(Unavailable):
    apology = "Sorry, I can't think right now."


class Notice:
    """Warns of a lasting fault once, and again only after another, or after `clear`."""

    def __init__(self) -> None:
        self._last = ""

    def warn(self, message: str, cause: Exception | None = None) -> None:
        if message != self._last:
            log.warning("%s", message, exc_info=cause)
        self._last = message

    def clear(self) -> None:
        self._last = ""


def require_short(most_chars: int, **texts: str) -> None:
    for name, text in texts.items():
        if len(text) > most_chars:
            raise TooLong(f"The {name} has {len(text)} characters, and the limit is {most_chars}.")


def first_problem(error: ValidationError) -> str:
    """Where it is and what is wrong, without the value, which may be a secret."""
    problem = error.errors()[0]
    where = " ".join(str(at + 1 if isinstance(at, int) else at) for at in problem["loc"])
    return f"{where}: {problem['msg']}" if where else problem["msg"]


@contextmanager
def carrying_on(consequence: str = "") -> Iterator[None]:
    """Name a part that is unavailable, and go on without it."""
    try:
        yield
    except Unavailable as error:
        log.warning("%s", f"{error} {consequence}".strip())
