"""Finds the few facts that bear on a request."""

import math
from collections import Counter
from functools import lru_cache

from hey_reachy.abilities.memory.fact_keeping import Clash, clash_between
from hey_reachy.abilities.memory.facts import MOST_FACTS, Fact, Facts
from hey_reachy.core.errors import carrying_on
from hey_reachy.wiring.openings import KnownFacts
from hey_reachy.words.locale import phrases, result_words
from hey_reachy.words.sentence_encoder import SentenceEncoder, Vector
from hey_reachy.words.wording import content_words, plain_words

MOST_RECALLED, MOST_TOUCHING = 4, 40
RELEVANT = 0.33
RARE_WORD_BONUS = 0.35
SAME_MEANING = 0.45
MOST_READ_A_WAKE = 1500  # each takes about 3 ms, once


class Recall(KnownFacts):
    """Any thread may use it."""

    def __init__(self, facts: Facts, encoder: SentenceEncoder) -> None:
        self.facts = facts
        self._encoder = encoder
        self._words_of = lru_cache(2 * MOST_FACTS)(content_words)
        self._vectors: dict[str, Vector] = {}

    def read_all(self) -> None:
        with carrying_on():
            for fact in self.facts.all():
                self._vectors[fact.text] = self._encoder.vector(fact.text)

    def relevant(self, request: str) -> list[tuple[float, str]]:
        """Each fact's text with its score, the best first. At about 1 it is the answer.

        Where the best and another may be about the same thing, it holds all, the newest first.
        """
        if not (found := self._scored(request)):
            return []
        (score, best), texts = found[0], [fact.text for fact in self.facts.all()]
        rivals = [text for _, text in found if clash_between(text, best) != Clash.NONE]
        alike = sorted({best, *rivals}, key=texts.index)
        if rivals:
            best = result_words("and_earlier").join(each.rstrip(".") for each in alike)
        return [(score, best), *(each for each in found[1:] if each[1] not in alike)]

    def _scored(self, request: str) -> list[tuple[float, str]]:
        if not (texts := [fact.text for fact in self.facts.all()]):
            return []
        scores = self._word_scores(request, texts)
        vectors = self._vectors = {t: self._vectors[t] for t in texts if t in self._vectors}
        unread = sorted((text for text in texts if text not in vectors), key=lambda t: -scores[t])
        for text in unread[:MOST_READ_A_WAKE]:
            vectors[text] = self._encoder.vector(text)
        asked = self._encoder.vector(request)
        for text, vector in tuple(vectors.items()):
            scores[text] = scores.get(text, 0) + float(asked @ vector)
        best = sorted(scores, key=lambda text: -scores[text])[:MOST_RECALLED]
        floor = max(RELEVANT, scores[best[0]] * 0.7)
        return [(scores[text], text) for text in best if scores[text] >= floor]

    def holding(self, query: str) -> list[Fact]:
        """Those that hold all of the query's telling words."""
        wanted = content_words(query)
        return [fact for fact in self.facts.all() if wanted and wanted <= self._words_of(fact.text)]

    def touching(self, request: str) -> list[str]:
        """The newest that share a telling word with it. "I" and "my" count as one."""
        asked, is_own = content_words(request), _is_own(request)
        with carrying_on():
            texts = dict.fromkeys(fact.text for fact in self.facts.all())
            found = [t for t in texts if asked & self._words_of(t) or (is_own and _is_own(t))]
            return found[:MOST_TOUCHING]
        return []

    def about(self, query: str) -> list[Fact]:
        """Those that hold its words, or else surely say it in others, with the nearest first."""
        if found := self.holding(query):
            return found
        by_text = {fact.text: fact for fact in self.facts.all()}
        return [by_text[text] for score, text in self._scored(query) if score >= SAME_MEANING]

    def _word_scores(self, request: str, texts: list[str]) -> dict[str, float]:
        """A name that only one fact holds means little to MiniLM, and much here."""
        asked = content_words(request)
        shared = {text: self._words_of(text) & asked for text in texts}
        holders = Counter(word for text in texts for word in shared[text])
        rarity = {text: sum(1 / math.sqrt(holders[w]) for w in shared[text]) for text in texts}
        return {text: RARE_WORD_BONUS * min(1.0, each) for text, each in rarity.items()}


def _is_own(text: str) -> bool:
    return phrases("speaker").found_in(plain_words(text))
