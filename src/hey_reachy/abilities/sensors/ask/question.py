"""What a question wants to know. Fitted classifiers tell it: see scripts/training/fit.py."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from hey_reachy.abilities.sensors.ask.vocabulary import Vocabulary
from hey_reachy.words.days import with_named_months
from hey_reachy.words.periods import Period, find_period
from hey_reachy.words.sentence_encoder import Classifier, SentenceEncoder, word_features
from hey_reachy.words.wording import number_of, plain

LABELS = ("asks", "figure", "extreme", "tense", "scope", "state", "limit")
PERIOD = "then"  # the classifiers see this word in place of a period's own
PAIR_REACH = 7  # words
COMPARISONS = {"above": ">", "reach": ">=", "below": "<"}


@dataclass(frozen=True)
class Question:
    terms: tuple[str, ...]
    """The words that may name a sensor."""
    period: Period | None
    threshold: tuple[str, float] | None
    rows: int | None
    is_inverted: bool
    """The answer is yes where the state was never found."""
    asks: str
    """value, yes_no, which, than (yes or no to a comparison), when or day."""
    figure: str
    """average, total, change, difference, rows, or how many times, readings, days or sensors.

    It is empty for a reading itself, and `beyond` for what no query can work out."""
    extreme: str
    """min or max."""
    tense: str
    """past or now, if the words tell."""
    scope: str
    """any, all, each or together for several sensors, or throughout for a period."""
    state: str
    """on or off. An open door is on."""

    @property
    def is_yes_no(self) -> bool:
        return self.asks in ("yes_no", "than")

    @property
    def picks_one(self) -> bool:
        return self.asks in ("which", "than", "day")

    @property
    def counts(self) -> bool:
        return self.figure in ("times", "readings", "days")


def near_pairs(text: str) -> set[int]:
    """With pairs of words that stand apart, as "cold" and "did" may."""
    words = re.sub(r"\d+(?:\.\d+)?", "0", text).split()
    pairs = (f"{a}~{b}" for at, a in enumerate(words) for b in words[at + 1 : at + PAIR_REACH])
    return word_features(text) | {zlib.crc32(each.encode(errors="replace")) for each in pairs}


def word_in_place(marked: str) -> set[int]:
    """The features of the middle one of three words."""
    before, word, after = re.sub(r"\d+(?:\.\d+)?", "0", marked).split(" ")
    features = word, f"{word}!", f"{word[:5]}-", f"{before} _", f"_ {after}"
    pairs = f"{before} {word}", f"{word} {after}"
    return {zlib.crc32(each.encode(errors="replace")) for each in (*features, *pairs)}


def in_place(words: Sequence[str]) -> list[str]:
    padded = ["^", *words, "$"]
    return [" ".join(padded[at : at + 3]) for at in range(len(words))]


class QuestionReader:
    def __init__(self, encoder: SentenceEncoder, vocabulary: Vocabulary) -> None:
        self._labels = {
            name: Classifier(f"question_{name}", encoder, near_pairs) for name in LABELS
        }
        self._roles = Classifier("question_words", SentenceEncoder(None), word_in_place)
        self._vocabulary = vocabulary

    def read(self, attempts: Sequence[str]) -> Question:
        """Later attempts amend the first. Raises ValueError for a day that does not exist."""
        return reduce(self._carried_on, map(self._read, attempts))

    def _read(self, said: str) -> Question:
        period, text = _without_period(with_named_months(plain(said)))
        second_period, text = _without_period(text)
        labels = {name: each.likeliest(text) for name, each in self._labels.items()}
        by_role: dict[str, list[str]] = {"name": [], "limit": [], "rows": [], "wording": []}
        for word, place in zip(text.split(), in_place(text.split()), strict=True):
            by_role[self._roles.likeliest(place)].append(word)
        limits = [0 if each == "freezing" else number_of(each) for each in by_role["limit"]]
        by_role["name"] += [each for each in by_role["limit"] if each.isalpha()]
        comparison, threshold = COMPARISONS.get(labels.pop("limit")), None
        if comparison and limits and limits[0] is not None:
            threshold, labels["extreme"] = (comparison, float(limits[0])), ""
        elif comparison:  # a limit that was not understood must not be dropped in silence
            labels["figure"] = "beyond"
        counts = [int(each) for each in by_role["rows"] if each.isdecimal()]
        rows = counts[-1] if counts and labels["figure"] == "rows" else None
        if second_period and labels["asks"] == "than":
            labels["figure"] = "beyond"
        # It stayed closed if it was never open.
        is_a_state = bool(period and labels["state"] and not threshold)
        if is_inverted := is_a_state and labels["scope"] == "throughout":
            labels["state"] = "on" if labels["state"] == "off" else "off"
        terms = tuple(self._vocabulary.terms(" ".join(by_role["name"])))
        return Question(terms, period, threshold, rows, is_inverted, **labels)

    def _carried_on(self, earlier: Question, later: Question) -> Question:
        """A follow-up such as "and yesterday?" keeps all that it does not change."""
        measures = self._vocabulary.measures
        replaced = {term in measures for term in later.terms}
        kept = [term for term in earlier.terms if (term in measures) not in replaced]
        asks_anew = later.figure or later.extreme or later.state or later.threshold
        is_now = later.tense == "now"
        return replace(
            later if asks_anew or is_now or later.asks == "when" or not earlier.terms else earlier,
            terms=(*kept, *later.terms),
            period=later.period or (None if is_now else earlier.period),
            rows=later.rows or earlier.rows,
        )


def _without_period(text: str) -> tuple[Period | None, str]:
    if not (period := find_period(text)):
        return None, text
    parts = [period.words] if period.words in text else period.words.split()
    for number, part in enumerate(each for each in parts if each != "the"):
        # The last one: in "above 2 in the past 2 hours" the first is no part of the period.
        text = re.sub(rf"^(.*)\b{re.escape(part)}\b", rf"\1{'' if number else PERIOD}", text)
    return period, " ".join(text.split())
