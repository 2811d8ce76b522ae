"""What a recogniser makes of a piece of speech."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Draft:
    """A recogniser's own best words."""

    text: str
    doubt: float = 0.0
    """Minus the log probability of all of it."""
    tokens: int = 1
    weigh: Callable[[Sequence[str]], list[float]] | None = None
    """Gives the log probability of other words for the same sound."""


@dataclass(frozen=True)
class Transcript:
    text: str = ""
    is_unsure: bool = False
    rivals: tuple[str, ...] = ()
    """Other words that fit the sound nearly as well."""
