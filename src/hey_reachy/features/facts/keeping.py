"""Changes the facts, for the voice and the page alike. Each change can be undone."""

from collections.abc import Sequence
from dataclasses import dataclass

from hey_reachy.features.facts.claims import Clash, clash_between
from hey_reachy.features.facts.store import Fact, Facts, checked
from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.language.locale import result_words
from hey_reachy.language.wording import some_of, to_you


def said_back(facts: Sequence[str], most: int = 3) -> str:
    return some_of([to_you(each).rstrip(".") for each in facts], most)


@dataclass(frozen=True)
class Kept:
    fact: Fact
    replaced: list[Fact]
    doubted: list[Fact]
    """It may correct these, and they stay."""
    ticket: str


@dataclass(frozen=True)
class FactKeeping:
    facts: Facts
    last_change: LastChange

    def remember(self, text: str) -> Kept:
        text, same = checked(text), self.facts.same_as(text)
        clashes = [(clash_between(each.text, text), each) for each in self.facts.all()]
        replaced = [each for clash, each in clashes if clash == Clash.SURE]
        doubted = [each for clash, each in clashes if clash == Clash.MAYBE]
        fact = self.facts.add(text, replaced)
        return Kept(fact, replaced, doubted, self._offer_to_undo([*replaced, *same], [fact]))

    def reword(self, fact: Fact, text: str) -> None:
        self.facts.exchange([fact], new := [fact.model_copy(update={"text": checked(text)})])
        self._offer_to_undo([fact], new)

    def forget(self, facts: Sequence[Fact]) -> str:
        """Returns the ticket for Undo."""
        self.facts.exchange(facts, [])
        return self._offer_to_undo(facts, [])

    def _offer_to_undo(self, old: Sequence[Fact], new: Sequence[Fact]) -> str:
        def take_back() -> str:
            self.facts.exchange(new, old)
            texts = said_back([each.text for each in old or new])
            return result_words("fact_back" if old else "fact_forgotten", facts=texts)

        return self.last_change.offer(take_back)
