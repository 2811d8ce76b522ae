"""The sentences that people are likely to say, drawn at random from the skills' templates."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import cycle, pairwise
from typing import Any

import hassil

from hey_reachy.devices.ears.kaldi import OTHER_SPEECH
from hey_reachy.words.locale import skill_tables, table
from hey_reachy.words.number_words import cardinal

NAME, NUMBER, EDGE = "{name}", "#", ""
OPTION_SHARE = 0.4
MOST_DRAWS = 1500  # from one template
PATIENCE = 8  # draws in a row that bring no new pair of words
SENTENCES_A_NAME = 8
FREE_TEXT_ODDNESS = 0.6


class Expected:
    """All of its sentences are in lower case, with numbers as words."""

    def __init__(self) -> None:
        own, tables = table("expected"), skill_tables()
        words = {k: text for each in (*tables, own) for k, text in each.get("words", {}).items()}
        entries = (e for each in tables for kind in ("reflex", "heard") for e in each.get(kind, ()))
        templates = (text for each in entries for text in each["say"])
        self._drawn = _Drawer(words, own["slots"]).sentences([*own["say"], *templates])
        self._numbers = {word for n in range(101) for word in spoken_words(str(n))}
        self._plain_pairs = self._pairs_in(self.sentences(()))
        self._pairs, self._names = self._plain_pairs, set[str]()

    def sentences(self, names: Sequence[str]) -> list[str]:
        return [*(each.replace(NAME, OTHER_SPEECH) for each in self._drawn), *self._named(names)]

    def learn(self, names: Sequence[str]) -> None:
        """They take the place of the names before."""
        self._pairs = self._plain_pairs | self._pairs_in(self._named(names))
        self._names = {word for name in names for word in spoken_words(name)}

    def oddness(self, text: str) -> float:
        """Roughly, how many of its pairs of words occur in no expected sentence."""
        return sum(map(self._pair_oddness, pairwise(self._kinds(spoken_words(text)))))

    def _pair_oddness(self, pair: tuple[str, str]) -> float:
        first, second = pair
        if pair in self._pairs:
            return 0
        may_be_free = {(first, OTHER_SPEECH), (OTHER_SPEECH, second)} & self._pairs
        if may_be_free and self._names & {*pair}:
            return 0
        return FREE_TEXT_ODDNESS if may_be_free and EDGE not in pair else 1

    def _named(self, names: Sequence[str]) -> list[str]:
        frames = cycle(each for each in self._drawn if NAME in each)
        spoken = filter(None, (" ".join(spoken_words(name)) for name in names))
        return [
            next(frames).replace(NAME, each) for each in spoken for _ in range(SENTENCES_A_NAME)
        ]

    def _pairs_in(self, sentences: Sequence[str]) -> set[tuple[str, str]]:
        return {pair for each in sentences for pair in pairwise(self._kinds(each.split()))}

    def _kinds(self, words: Sequence[str]) -> list[str]:
        """No number is likelier than another."""
        return [EDGE, *(NUMBER if word in self._numbers else word for word in words), EDGE]


class _Drawer:
    def __init__(self, rules: dict[str, str], slots: dict[str, str]) -> None:
        self._rules = {name: _parsed(text) for name, text in rules.items()}
        self._slots = {name: _parsed(text) for name, text in slots.items()}
        self._random, self._pairs = random.Random(0), set[tuple[str, str]]()
        self._spoken = lru_cache(maxsize=None)(spoken_words)

    def sentences(self, templates: Sequence[str]) -> list[str]:
        return [each for text in templates for each in self._draws(_parsed(text))]

    def _draws(self, template: Any) -> Iterator[str]:
        misses = 0
        for _ in range(MOST_DRAWS):
            words: list[str] = []
            self._add_words(template, words)
            pairs = set(pairwise([EDGE, *words, EDGE]))
            misses = misses + 1 if pairs <= self._pairs else 0
            if misses > PATIENCE:
                return
            self._pairs |= pairs
            yield " ".join(words)

    def _add_words(self, part: Any, words: list[str]) -> None:
        kind = type(part)  # `isinstance` on hassil's abstract classes takes most of a second
        if kind is hassil.TextChunk:
            words += self._spoken(part.text)
        elif kind is hassil.RuleReference:
            self._add_words(self._rules[part.rule_name], words)
        elif kind is hassil.ListReference and part.list_name in self._slots:
            self._add_words(self._slots[part.list_name], words)
        elif kind is hassil.ListReference:
            words.append(NAME if part.list_name == "name" else OTHER_SPEECH)
        elif kind is not hassil.Alternative:
            for each in part.items:
                self._add_words(each, words)
        elif not part.is_optional or self._random.random() < OPTION_SHARE:
            count = len(part.items) - part.is_optional
            rank = 2 * (1 + count / 2) ** self._random.random() - 2  # the first are the usual ones
            self._add_words(part.items[int(rank)], words)


def spoken_words(text: str) -> list[str]:
    words = re.findall(r"\d+|[^\W\d_]+(?:'\w+)?", text.lower().replace("%", " percent"))
    spelled = (cardinal(int(w)) if w.isdecimal() and len(w) < 10 else w for w in words)
    return " ".join(spelled).replace("-", " ").split()


def _parsed(template: str) -> Any:
    return hassil.parse_sentence(f"({template})").expression
