"""What one call would do, and to which things. The gate judges it before the call runs."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

from hey_reachy.skills.plan import Arguments
from hey_reachy.skills.result import Result


class Guard(IntEnum):
    """What a thing needs before it is operated."""

    NOTHING = 0
    YES = 1
    HAND = 2
    """A push on an antenna, or a yes that the owner types or taps."""


@dataclass(frozen=True)
class Thing:
    id: str
    name: str
    guard: Guard = Guard.NOTHING
    least: Guard = Guard.NOTHING
    """The lowest guard that the owner may choose for it."""


@dataclass(frozen=True)
class Deed:
    things: tuple[Thing, ...] = ()
    words: str = ""
    """They follow "shall I"."""
    arguments: Arguments | None = None
    """For the call after a yes. They name the same things, whatever is said meanwhile."""
    is_private: bool = False
    """It is not for guests, though other calls of the same tool are."""
    carry_out: Callable[[], Result] | None = None
    """It runs in place of the tool, so that just what was judged is done."""
    hoped_for: Result | None = None
    """What comes of it if all goes well. Its words are made ready, and never said from here."""

    @classmethod
    def giving(cls, result: Result, *changes: Callable[[], object]) -> Self:
        """For a deed whose result is known, unless a change fails."""

        def carry_out() -> Result:
            for change in changes:
                change()
            return result

        return cls(carry_out=carry_out, hoped_for=result)
