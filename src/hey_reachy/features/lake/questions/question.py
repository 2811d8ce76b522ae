"""What a question wants to know, apart from which sensor it is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from hey_reachy.features.lake.questions.vocabulary import Vocabulary
from hey_reachy.language.days import with_named_months
from hey_reachy.language.periods import Period, find_period
from hey_reachy.language.wording import plain


@dataclass(frozen=True)
class Question:
    terms: tuple[str, ...]
    """The words that may name a sensor."""
    cues: frozenset[str]
    """The names of the cues in sensors.toml that it holds."""
    period: Period | None = None
    threshold: tuple[str, float] | None = None
    rows: int | None = None

    @property
    def extreme(self) -> str:
        """`min`, `max`, or empty."""
        if (
            self.threshold
            or self.has("difference")
            or (self.has("now") and not self.has("which") and self.has("how_so"))
        ):
            return ""
        return next(filter(self.has, ("min", "max")), "")

    @property
    def is_yes_no(self) -> bool:
        return not self.has("open_question")

    @property
    def counts_sensors(self) -> bool:
        """As in "how many rooms are above 20 degrees?"."""
        return self.has("how_many") and not self.has("count", "count_days")

    def has(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)


def read_question(attempts: Sequence[str], vocabulary: Vocabulary) -> Question:
    """Raises ValueError for a day that does not exist."""
    first, *corrections = (_read(each, vocabulary) for each in attempts)
    return reduce(lambda earlier, later: carried_on(earlier, later, vocabulary), corrections, first)


def _read(words: str, vocabulary: Vocabulary) -> Question:
    text = with_named_months(plain(words))
    if re.search(r"\b(?:water sensor|leak|flood)", text):  # then "dry" is no matter of humidity
        text = re.sub(r"\bdry\b", "off", text)
    period = find_period(text)
    said = period.words if period else ""
    for word in [said] if said and said in text else said.split():
        # The last one: in "above 2 in the past 2 hours" the first is no part of the period.
        text = text if word == "the" else re.sub(rf"^(.*)\b{re.escape(word)}\b ?", r"\1", text)
    threshold = None
    if found := vocabulary.threshold.search(text):
        comparison = ">" if found["above"] else ">=" if found["reach"] else "<"
        threshold = (
            comparison,
            0.0 if found["limit"] in ("freezing", "0") else float(found["limit"]),
        )
        hinted = re.findall(r"freezing|\w+er(?= than)", found[0].replace("degree", "freezing"))
        text = text.replace(found[0], " ".join(hinted))
    rows = vocabulary.row_count.search(text)
    cues = frozenset(name for name, cue in vocabulary.cues.items() if cue.search(text))
    compares_periods = (
        period
        and re.search(r"\bthan\b", text)
        and (find_period(text) or re.search(r"than(?: it was)?\W*$", text))
    )
    if compares_periods or (rows and cues & {"average", "min", "max"}):
        cues |= {"beyond"}
    if (
        "throughout" in cues
        and not threshold
        and period
        and re.search(r"\b(?:open|closed|shut|off)\b", text)
    ):
        cues = cues ^ {"off"} | {"inverted"}  # it stayed closed if it was never open
    terms = vocabulary.terms(vocabulary.understood.sub(" ", vocabulary.row_count.sub(" ", text)))
    return Question(tuple(terms), cues, period, threshold, int(rows[1]) if rows else None)


def carried_on(earlier: Question, later: Question, vocabulary: Vocabulary) -> Question:
    """A follow-up such as "and yesterday?" keeps all that it does not change."""
    replaced = {term in vocabulary.measures for term in later.terms}
    kept = [term for term in earlier.terms if (term in vocabulary.measures) not in replaced]
    asks_anew = (
        later.threshold
        or later.has("average", "count", "amount", "min", "max", "off", "event", "now", "when")
        or not earlier.terms
    )
    base = later if asks_anew else earlier
    return replace(
        base,
        terms=(*kept, *later.terms),
        period=later.period or (None if later.has("now") else earlier.period),
        rows=later.rows or earlier.rows,
    )
