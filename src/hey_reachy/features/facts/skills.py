"""The tools that keep facts."""

from dataclasses import dataclass

from hey_reachy.features.facts.store import Facts
from hey_reachy.language.locale import phrases, result_words
from hey_reachy.language.wording import some_of, to_you
from hey_reachy.skills.plan import Call
from hey_reachy.skills.result import Result
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.toolbox import built_in


class FactKept(Result):
    fact: str


class FactForgotten(Result):
    fact: str
    others_kept: int

    @property
    def text(self) -> str:
        key = "one_fact_forgotten" if self.others_kept else "fact_forgotten"
        return result_words(key, fact=to_you(self.fact).rstrip("."), others=self.others_kept)


class FactList(Result):
    facts: list[str]
    query: str

    @property
    def text(self) -> str:
        key = "fact_list" if self.facts else "no_such_fact" if self.query.strip() else "no_facts"
        return result_words(key, facts=some_of([to_you(each).rstrip(".") for each in self.facts]))


@dataclass(eq=False)
class FactSkills:
    facts: Facts

    @property
    def slots(self) -> dict[str, SlotReader]:
        return {"known_fact": self._known}

    def _known(self, text: str) -> str | None:
        """ "Forget the nod" takes a request back, and erases nothing."""
        is_meant = phrases("mine").opens(text.split()) or self.facts.matching(text)
        return text if is_meant else None

    @built_in(effect="changes", undo=lambda given: Call("forget", {"query": given["fact"]}))
    def remember(self, fact: str) -> Result:
        """Keep a fact about the user for later conversations.

        Args:
            fact: one short sentence
        """
        return FactKept(fact=self.facts.add(fact).text)

    @built_in(effect="changes", repeatable=False, is_private=True, erases_history=True)
    def forget(self, query: str) -> Result:
        """Erase one remembered fact.

        Args:
            query: words that the fact holds
        """
        if not (found := self.facts.matching(query)):
            return FactList(facts=[], query=query)
        self.facts.remove(found[0].id)
        return FactForgotten(fact=found[0].text, others_kept=len(found) - 1)

    @built_in(effect="reads", is_private=True)
    def recall(self, query: str = "") -> Result:
        """Tell the newest remembered facts.

        Args:
            query: optional, words that they hold
        """
        found = self.facts.matching(query) if query.strip() else self.facts.all()
        return FactList(facts=[fact.text for fact in found], query=query)
