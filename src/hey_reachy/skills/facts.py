"""The tools that keep facts. Results are spoken as they are."""

from dataclasses import dataclass

from strands import tool

from hey_reachy.language.locale import phrases
from hey_reachy.language.wording import some_of, to_you
from hey_reachy.memory.facts import Facts
from hey_reachy.skills.plan import Call
from hey_reachy.skills.skill import SlotReader, skill


@dataclass(eq=False)
class FactTools:
    facts: Facts

    @property
    def slots(self) -> dict[str, SlotReader]:
        return {"known_fact": self._known}

    def _known(self, text: str) -> str | None:
        """ "Forget the nod" takes a request back, and erases nothing."""
        is_meant = phrases("mine").opens(text.split()) or self.facts.matching(text)
        return text if is_meant else None

    @skill(effect="changes", undo=lambda given: Call("forget", {"query": given["fact"]}))
    @tool
    def remember(self, fact: str) -> str:
        """Keep a fact about the user for later conversations.

        Args:
            fact: one short sentence
        """
        self.facts.add(fact)
        return "I'll remember that."

    @skill(effect="changes", repeatable=False, is_private=True)
    @tool
    def forget(self, query: str) -> str:
        """Erase one remembered fact.

        Args:
            query: words that the fact holds
        """
        if not (found := self.facts.matching(query)):
            return "I don't remember anything about that."
        self.facts.remove(found[0].id)
        more = f" I kept {len(found) - 1} more like it." if found[1:] else ""
        return f"I've forgotten this: {to_you(found[0].text).rstrip('.')}.{more}"

    @skill(effect="reads", is_private=True)
    @tool
    def recall(self, query: str = "") -> str:
        """Tell the newest remembered facts.

        Args:
            query: optional, words that they hold
        """
        if not (found := self.facts.matching(query) if query.strip() else self.facts.all()):
            return f"I don't remember anything {'about that' if query.strip() else 'yet'}."
        return f"I remember this: {some_of([to_you(fact.text).rstrip('.') for fact in found])}."
