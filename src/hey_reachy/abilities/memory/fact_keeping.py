"""Changes the facts, for the voice and the page alike. Each change can be undone.

A new fact replaces an old one only where it clearly corrects it. In doubt both stay.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from hey_reachy.abilities.memory.facts import Fact, Facts, checked
from hey_reachy.pipeline.undo.last_change import LastChange
from hey_reachy.words.locale import Phrases, own_phrases, phrases, result_words, skill_table
from hey_reachy.words.moments import times_in
from hey_reachy.words.wording import plain, signs_in, some_of, stem, stems, to_you

MOST_WORDS_A_NUMBER = 3  # with its unit


class Clash(Enum):
    NONE = auto()
    MAYBE = auto()
    SURE = auto()


@dataclass(frozen=True)
class Claim:
    """In "my keys are in the hall" the topic is the keys, and the value is a place."""

    topic: frozenset[str]
    kind: str
    value: frozenset[str]
    is_denied: bool
    has_one_value: bool
    """A thing is in one place, but a person may swim on two days."""
    gist: tuple[str, ...]
    """Its telling words and signs, in their order."""
    lead: tuple[str, ...]
    """The words of the topic in their order, so "I owe Sam" is not "Sam owes me"."""
    figures: tuple[bool, ...]
    """For each word of the value: whether it holds a digit."""


def clash_between(old: str, new: str) -> Clash:
    before, now = _claim_of(old), _claim_of(new)
    is_the_same = before.gist == now.gist and before.topic | before.value == now.topic | now.value
    if is_the_same and before.is_denied != now.is_denied:
        return Clash.SURE
    is_word_for_word = old.lower().rstrip(".") == new.lower().rstrip(".")
    if is_the_same and (now.kind != "setting" or is_word_for_word):
        return Clash.NONE
    is_alike = (before.topic, before.kind) == (now.topic, now.kind) and now.kind
    if not is_alike or before.is_denied or now.is_denied:
        return Clash.NONE
    # A passport may be "in the safe" and "in my maiden name", so a like form is no proof.
    is_one_word = len(before.figures) == len(now.figures) == 1 and before.figures <= now.figures
    has_its_shape = is_one_word or (before.figures == now.figures and any(now.figures))
    is_a_new_value = now.kind.startswith(("setting", "number")) and has_its_shape
    said = plain(new).split()
    is_clear = is_a_new_value or _words("correcting").found_in(said)
    is_clear &= before.lead == now.lead and not _words("as_well").found_in(said)
    return Clash.SURE if is_clear and before.has_one_value and now.has_one_value else Clash.MAYBE


def _words(*names: str) -> Phrases:
    return own_phrases("facts", *names)


@lru_cache(maxsize=8192)
def _claim_of(fact: str) -> Claim:
    text = " ".join(_words("in_passing", "correcting", "as_well").removed_from(plain(fact).split()))
    for pattern, usual in skill_table("facts")["usual_forms"].items():
        text = re.sub(pattern, usual, text)
    words = phrases("negations").removed_from(text.split())
    verb = _words("being").index_in(words)
    starts = range(verb + 1 if verb < len(words) else 1, len(words))
    start = next((n for n in starts if _kind_of(words[n:])), verb + 1)
    start = verb + 1 if _words("single_things").found_in(words[:verb][-1:]) else start
    start += _words("naming", "liking_best").length_at(words, start)
    topic, value = words[:start], words[start:]
    subject = words[:verb] if verb < len(words) else []
    kind, has_one_value = _judged(subject, topic, value, ends_in_a_name=fact.split()[-1].istitle())
    about = stems(topic) | {word for word in topic if word in _words("others")}
    is_denied = phrases("negations").found_in(text.split())
    gist = (*(e for word in words for e in stems([word])), *sorted(signs_in(fact)))
    figures = tuple(any(map(str.isdigit, word)) for word in _words("age").removed_from(value))
    lead = tuple(map(stem, _words("articles", "being").removed_from(topic)))
    return Claim(about, kind, stems(value), is_denied, has_one_value, gist, lead, figures)


def _judged(
    subject: list[str], topic: list[str], value: list[str], *, ends_in_a_name: bool
) -> tuple[str, bool]:
    """The kind of value, and whether the topic has only one. `subject` is what "is" follows."""
    kind, has_others = _kind_of(value), _words("one_of_several").found_in(subject[-1:])
    is_a_thing = phrases("determiners").opens(subject) or any("'" in word for word in subject)
    if _words("adding").found_in(topic):
        return "", False
    if _words("naming").found_in(topic):  # there may be a second cat
        return "name", not has_others
    is_single = _words("single_things").found_in(subject[-1:])
    if (is_single or _words("liking_best").found_in(topic)) and kind != "place":
        return "setting", not has_others
    if kind == "place" and subject:  # Leo may be in year 3, and also in the team
        return kind, is_a_thing and not has_others
    if kind:
        has_a_single_verb = _words("single_verbs").found_in(topic)
        return kind, bool(subject) or kind.startswith("number") or has_a_single_verb
    if not is_a_thing or phrases("prepositions").found_in(value):
        return "", False
    if phrases("determiners").opens(value):
        return "thing", False
    return "name" * ends_in_a_name, not has_others


def _kind_of(value: list[str]) -> str:
    """Empty unless these words, which end a fact, are a number, a time, a place or a colour."""
    rest = _words("age").removed_from(_words("times_and_places").after_leading(value))
    is_led, text = _words("times_and_places").opens(value), " ".join(rest)
    is_a_number = 0 < len(rest) <= MOST_WORDS_A_NUMBER and rest[0][0].isdigit()
    if is_a_number and not is_led and not (rest[1:] and times_in(text)):
        return "number " + " ".join(stem(word) for word in rest if not word[0].isdigit())
    if times_in(text):
        return "time of day" if times_in(text)[0].clock and not times_in(text)[0].day else "day"
    if text in _words("colours"):
        return "colour"
    return "place" if is_led or _words("whereabouts").opens(value) else ""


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
