"""One clause, as a skill binds it. What the skill does not take is named to the speaker."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from threading import Event

from hey_reachy.skills.plan import Arguments
from hey_reachy.words.reader import RETRACTED, Act, Clause, Value
from hey_reachy.words.wording import as_said, words_in


@dataclass
class Wording:
    clause: Clause
    known: Arguments = field(default_factory=dict)
    """The values so far, where it amends or answers an earlier turn."""
    earlier: tuple[str, ...] = ()
    """The words of those turns, the oldest first."""
    asked_for: str = ""
    """The parameter that the robot has just asked for."""
    last_reply: str = ""
    last_tool: str = ""
    facts_on: Callable[[str], list[tuple[float, str]]] = lambda _: []
    cancel: Event = field(default_factory=Event)
    is_guest: bool = False
    certainty: float = field(default=1.0, init=False)
    """Of the way that the skill took."""
    unused: list[Value] = field(init=False)

    def __post_init__(self) -> None:
        """The end of a text is not taken back unless another text takes its place."""
        values = self.unused = list(self.clause.values)
        for at, (before, value) in enumerate(pairwise(values), start=1):
            is_its_end = before.role == "text" and before.places.stop == value.places.start
            is_replaced = any(each.role == "text" for each in values[at:])
            if is_its_end and value.role == RETRACTED and not is_replaced:
                values[at] = replace(value, role="text")
        self.clause = replace(self.clause, values=tuple(values))

    @property
    def text(self) -> str:
        return self.clause.text

    @property
    def attempts(self) -> tuple[str, ...]:
        return (*self.earlier, self.text)

    @property
    def is_a_sequel(self) -> bool:
        return bool(self.known) and self.clause.act == Act.SEQUEL

    def take(self, *roles: str, answers: str = "") -> list[str]:
        """A word serves one value. An answer about `answers` is that value, whatever its role."""
        is_the_answer = bool(answers) and answers == self.asked_for
        taken = [each for each in self.unused if each.role in roles]
        if is_the_answer and not taken:
            taken = [each for each in self.unused if each.role != RETRACTED]
        self.unused = [each for each in self.unused if each not in taken]
        return [each.text for each in taken]

    def words(self, *roles: str, answers: str = "") -> str:
        return " ".join(self.take(*roles, answers=answers))

    def passage(self, *roles: str, answers: str = "") -> str:
        """Free text, from its first value to its last. Only what other values took is left out."""
        before = list(self.unused)
        said = self.words(*roles, answers=answers)
        if not (own := [at for each in before if each not in self.unused for at in each.places]):
            return said
        inside = range(min(own), max(own) + 1)
        others = (e for e in self.clause.values if e not in before or e.role == RETRACTED)
        kept = {*inside}.difference(*(each.places for each in others))
        self.unused = [each for each in self.unused if kept.isdisjoint(each.places)]
        starts, words = sorted(at for at in kept if at - 1 not in kept), words_in(self.text)
        ends = sorted(at + 1 for at in kept if at + 1 not in kept)
        return " ".join(as_said(self.text, words, *run) for run in zip(starts, ends, strict=True))

    def take_all(self, *, but: tuple[str, ...] = ()) -> str:
        """For a skill that takes the whole clause."""
        self.unused = [each for each in self.unused if each.role in but]
        return self.text

    def way(self, *ways: str, usual: str = "") -> str:
        """The likeliest of these. `usual` stands where the words name none."""
        odds = {way: self.clause.ways.get(way, 0.0) for way in ways}
        unsaid = self.clause.ways.get("", 0.0) * ("" not in ways)
        whole = sum(odds.values()) + unsaid
        if usual:
            odds[usual] += unsaid
        best = max(odds, key=odds.__getitem__)
        self.certainty = odds[best] / max(whole, 1e-9)
        return best
