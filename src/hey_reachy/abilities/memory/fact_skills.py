"""The tools that keep facts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from hey_reachy.abilities.memory.fact_keeping import FactKeeping, said_back
from hey_reachy.abilities.memory.facts import Fact
from hey_reachy.abilities.memory.recall import Recall
from hey_reachy.skills.built_in import MOST_HEARD_NAMES, SkillGroup, built_in
from hey_reachy.skills.plan import Ask, Call, Option, Say, Steps
from hey_reachy.skills.result import Question, Result
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import phrases, result_words
from hey_reachy.words.wording import content_words, plain_words

MOST_READ_OUT = 8
BY_ID = "#"

a_change = partial(built_in, effect="changes", is_on="unless switched off")


class FactKept(Result):
    fact: str
    replaced: list[str]

    @property
    def text(self) -> str:
        key = "fact_replaced" if self.replaced else "fact_kept"
        return result_words(key, facts=said_back(self.replaced))


class FactForgotten(Result):
    facts: list[str]

    @property
    def text(self) -> str:
        return result_words("fact_forgotten", facts=said_back(self.facts))


class FactList(Result):
    facts: list[str]
    query: str

    @property
    def text(self) -> str:
        key = "fact_list" if self.facts else "no_such_fact" if self.query.strip() else "no_facts"
        return result_words(key, facts=said_back(self.facts, MOST_READ_OUT))


@dataclass(eq=False)
class FactSkills(SkillGroup):
    table = "facts"
    memory: Recall
    keeping: FactKeeping

    def names(self) -> list[str]:
        """Of the people and places in the newest facts."""
        texts = (fact.text for fact in self.memory.facts.all())
        found = (name for text in texts for name in re.findall(r"(?<=\w )[A-Z][^\W\d_]+", text))
        return list(dict.fromkeys(found))[:MOST_HEARD_NAMES]

    def slots(self) -> dict[str, SlotReader]:
        """What it knows about jazz is for the model."""
        return {"known_fact": lambda text: text if self.memory.holding(text) else None}

    def _bind_keeping(self, wording: Wording) -> Steps:
        """ "No, it's Friday" is too little to take the place of a whole fact."""
        fact, before = wording.passage("text", answers="fact"), wording.known.get("fact", "")
        if before and 2 * len(plain_words(fact)) <= len(plain_words(before)):
            return (Say(result_words("say_it_whole")),)
        return (Call("remember", {"fact": fact} if fact else {}),)

    @a_change(bind=_bind_keeping, undo=lambda _: Call("undo_change"))
    def remember(self, fact: str) -> Result:
        """Keep a fact about the user for later conversations.

        Args:
            fact: one short sentence
        """
        if not phrases("vague", "small_words").removed_from(plain_words(fact)):
            return Question(ask=Ask(result_words("remember_what"), Call("remember"), "fact"))
        kept = self.keeping.remember(fact)
        if len(kept.doubted) == 1 and not kept.replaced:
            return _shall_i_forget("kept_and_doubted", kept.doubted)
        return FactKept(fact=kept.fact.text, replaced=[each.text for each in kept.replaced])

    def _bind_forgetting(self, wording: Wording) -> Steps:
        """ "Forget that number" means the fact that the robot has just told. It asks first."""
        query = wording.passage("text", answers="query")
        said = content_words(wording.last_reply)
        near = (text for _, text in wording.facts_on(wording.last_reply))
        whole = (text for text in near if content_words(text) <= said)
        told = [fact for text in whole for fact in self.memory.holding(text)]
        if len(told) == 1 and not self.memory.holding(query):
            return (_shall_i_forget("forget_this", told).ask,)
        return (Call("forget", {"query": query} if query else {}),)

    @a_change(repeatable=False, erases_history=True, bind=_bind_forgetting)
    def forget(self, query: str) -> Result:
        """Erase one remembered fact.

        Args:
            query: words that the fact holds
        """
        facts = self.memory.facts
        if query.startswith(BY_ID):
            found = [each for each in facts.all() if BY_ID + each.id in query.split()]
        elif not (found := facts.same_as(query)):
            found = self.memory.about(query)
            if found[1:]:
                options = [Option(said_back([each.text]), _forgetting([each])) for each in found]
                return Question.which(options, _forgetting(found))
            if found and not _is_its_subject(query, found[0].text):
                return _shall_i_forget("forget_this", found)
        if not found:
            return FactList(facts=[], query=query)
        self.keeping.forget(found)
        return FactForgotten(facts=[each.text for each in found])

    @built_in(effect="reads", is_on="unless switched off", takes={"query": "text"})
    def recall(self, query: str = "") -> Result:
        """Tell the newest remembered facts.

        Args:
            query: optional, what they are about
        """
        found = self.memory.about(query) if query.strip() else self.memory.facts.all()
        return FactList(facts=[fact.text for fact in found], query=query)


def _forgetting(facts: Sequence[Fact]) -> Call:
    return Call("forget", {"query": " ".join(BY_ID + each.id for each in facts)})


def _shall_i_forget(key: str, facts: Sequence[Fact]) -> Question:
    question = result_words(key, facts=said_back([each.text for each in facts]))
    return Question(ask=Ask(question, _forgetting(facts)))


def _is_its_subject(query: str, fact: str) -> bool:
    """ "My name" is not what "my sister's name is Wanda" is about."""
    words = plain_words(fact)
    owners = content_words(" ".join(word for word in words if word.endswith("'s")))
    asked = content_words(query)
    is_only_the_owner = bool(asked) and asked <= owners
    return asked <= content_words(fact) and owners <= asked and not is_only_the_owner
