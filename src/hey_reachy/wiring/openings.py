"""What the rest of the house asks of the abilities, none of which it may import.

An ability fills a part with `Feature.fills`. Without that ability, the part offers nothing.
"""

from collections.abc import Callable, Sequence
from typing import Protocol

from hey_reachy.core.events import Subscriber, ToolUse
from hey_reachy.skills.plan import Steps
from hey_reachy.wiring.app import App, Part


class KnownFacts:
    def relevant(self, request: str) -> list[tuple[float, str]]:
        """Each fact with its score, the best first."""
        return []

    def touching(self, request: str) -> list[str]:
        return []


class Actor(Protocol):
    uses: list[ToolUse]

    def show(self, sentence: str) -> None: ...

    def end(self) -> None: ...


class Feelings:
    names: Sequence[str] = ()
    """Of the emotion moves."""

    def move_for(self, sentence: str) -> str:
        return ""

    def actor(self, publish: Subscriber) -> Actor | None:
        """It acts a story out, for one wake."""
        return None


@Part
def the_known_facts(app: App) -> KnownFacts:
    return KnownFacts()


@Part
def the_feelings(app: App) -> Feelings:
    return Feelings()


@Part
def is_watching(app: App) -> bool:
    """Whether the robot reports who is in the room."""
    return False


@Part
def the_routines(app: App) -> Callable[[str], Steps]:
    """Gives the stored steps that some words call for, if any."""
    return lambda _: ()


@Part
def the_whereabouts(app: App) -> Callable[[], tuple[float, float] | None]:
    """Gives the home's latitude and longitude, if they are known. It may block."""
    return lambda: None


@Part
def the_check_before_a_restore(app: App) -> Callable[[], None]:
    """It refuses if data that is not JSON is from a newer release."""
    return lambda: None
