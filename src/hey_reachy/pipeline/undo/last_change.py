"""The way to take back the last change. It is never stored, so a forgotten fact leaves no trace."""

import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass

from hey_reachy.skills.built_in import SkillGroup, built_in
from hey_reachy.skills.result import Result, Sentence
from hey_reachy.words.locale import result_words

KEPT_SECONDS = 600.0


class LastChange:
    """Every change by a wake or the page takes the place of the one before."""

    def __init__(self) -> None:
        self._offer: tuple[Callable[[], str], float] | None = None
        self.ticket = ""
        """It names the change, so that a button takes back no later one."""

    def offer(self, take_back: Callable[[], str]) -> str:
        """Gives the ticket. `take_back` is that one change's inverse, and returns what to say."""
        self._offer = (take_back, time.monotonic() + KEPT_SECONDS)
        self.ticket = uuid.uuid4().hex
        return self.ticket

    def take_back(self) -> str:
        """Empty if there is nothing to take back."""
        if not self._offer or time.monotonic() > self._offer[1]:
            return ""
        words = self._offer[0]()
        self._offer = None
        return words


@dataclass(eq=False)
class UndoSkills(SkillGroup):
    table = "undo"
    last_change: LastChange

    @built_in(effect="changes", repeatable=False, is_on="always")
    def undo_change(self) -> Result:
        """Take back the last change to a timer, a list or a remembered fact."""
        return Sentence(words=self.last_change.take_back() or result_words("nothing_to_undo"))
