"""Matches a sensor question's words with the readings in the lake."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from hey_reachy.abilities.sensors.ask.question import Question, QuestionReader
from hey_reachy.abilities.sensors.ask.series import MOST_COMPARED, Series, SeriesFinder
from hey_reachy.abilities.sensors.ask.vocabulary import Vocabulary, split_name
from hey_reachy.abilities.sensors.lake import Lake
from hey_reachy.abilities.sensors.stores.database import LakeError
from hey_reachy.core.errors import AssistantError
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import phrases
from hey_reachy.words.sentence_encoder import SentenceEncoder
from hey_reachy.words.wording import plain, plain_words

log = logging.getLogger(__name__)

# In log odds, for a question whose words are all the lake's, or most, or none.
WHOLE, LIKELY, FOREIGN = 4.5, 2.5, -2.2
SAME_MEASURE = 0.55  # in likeness


@dataclass(frozen=True)
class Match:
    question: Question
    series: list[Series]
    unexplained: list[str]
    missing: list[str]
    """The places and measures that the question names, and the series lack."""
    tables: list[str]

    @property
    def is_named(self) -> bool:
        return bool(self.series) and self.series[0].is_named

    @property
    def is_whole(self) -> bool:
        """Whether every word of the question is accounted for."""
        return self.is_named and not (self.unexplained or self.question.figure == "beyond")

    @property
    def is_likely(self) -> bool:
        """Whether most of its words are the lake's own, and they name more than a measure."""
        covered = {term for series in self.series for term in series.covered - series.measures}
        is_ours = covered or (self.series and self.question.period)
        return bool(is_ours) and 2 * len(self.unexplained) <= len(self.question.terms)


@dataclass(frozen=True)
class SensorMatcher:
    lake: Lake
    vocabulary: Vocabulary
    encoder: SentenceEncoder
    reader: QuestionReader

    def evidence(self, wording: Wording) -> float:
        """In log odds, that it is about a sensor of the owner's."""
        if not self.lake.is_local:  # a cloud's catalogue is slow
            return 0.0
        try:
            match = self.match(wording)
        except AssistantError as error:  # it may be no sensor question. If it is, its step fails
            log.debug("The sensor catalogue was not read: %s", error)
            return 0.0
        # "The pump" is a known one, and "a pump" is not.
        is_definite = phrases("definite").found_in(plain_words(wording.text))
        if wording.known and match.unexplained:  # "and thanks" goes on from no question
            return FOREIGN * (not match.missing)
        if match.is_whole:
            return WHOLE * (1 + is_definite)
        if match.is_likely:
            return LIKELY if is_definite else 0.0
        return FOREIGN if match.missing or not match.series else 0.0

    def match(self, wording: Wording) -> Match:
        catalogue, words = self.lake.catalogue(wording.cancel), " ".join(wording.attempts)
        try:
            question = self.reader.read(wording.attempts)
        except ValueError as error:
            raise LakeError(f"That date cannot be used: {error}.") from error
        finder = SeriesFinder(catalogue, self.vocabulary)
        # People ask how much power they used, and mean energy.
        is_use = question.figure == "total" and (question.tense == "past" or question.period)
        said = ["energy" if is_use and term == "power" else term for term in question.terms]
        self._find_by_meaning(said, finder)
        asked = finder.in_lake_terms(said)
        readings = self._readings_of(asked, plain(words), finder)
        terms, series = max(((each, finder.best(each)) for each in readings), key=_explained)
        if question.state and any(each.is_switch for each in series):
            series = [each for each in series if each.is_switch]
        elif question.state and not set(terms) & self.vocabulary.measures:
            doors = finder.best([*terms, "door"])
            series = [one for one in doors if one.is_switch and one.covered - {"door"}] or series
        unexplained = [term for term in terms if not any(term in each.covered for each in series)]
        missing = [
            term for term in unexplained if self._names_a_sensor(term, words, series, finder)
        ]
        tables = [entry.table.name for entry in catalogue]
        return Match(question, series, unexplained, missing, tables)

    def _find_by_meaning(self, terms: Sequence[str], finder: SeriesFinder) -> None:
        """A device may have its own word for a measure. One that means another is never taken."""
        measures = sorted(self.vocabulary.measures)
        for measure in {*terms} & {*measures} - finder.known:
            for column in finder.unmeasured[:MOST_COMPARED]:
                likeness = self.encoder.likeness(" ".join(split_name(column)), measures)
                if likeness[measures.index(measure)] == max(likeness) >= SAME_MEASURE:
                    finder.take_as(column, measure)

    def _readings_of(
        self, terms: list[str], text: str, finder: SeriesFinder
    ) -> Iterator[list[str]]:
        """Dry soil is no matter of humidity, and a rain barrel none of rain."""
        yield terms
        for measure, after in pairwise([*terms, "?"]):
            if measure in self.vocabulary.measures:
                if (stand_in := self.vocabulary.stand_ins.get(measure)) in finder.known:
                    yield [stand_in if term == measure and stand_in else term for term in terms]
                if after in finder.known and f"{measure} {after}" in text:
                    yield [term for term in terms if term != measure]

    def _names_a_sensor(
        self, term: str, words: str, series: Sequence[Series], finder: SeriesFinder
    ) -> bool:
        """An unexplained word may be chatter. It is not, if it stands where a name would."""
        places, measures, word = self.vocabulary.places, self.vocabulary.measures, re.escape(term)
        covered = {each for one in series for each in one.covered}
        if len(term) < 2 or term.isdigit():
            return False
        if term in measures:
            return not covered & measures
        if term in places or term in finder.in_labels:
            return not covered - measures or len(words.split()) < 10
        before_a_measure = (
            rf"\b(?:the|my|our) {word}\w*(?:'s)? (?:room|sensor|temp|humid|batt|door|window)"
        )
        as_the_place = rf"\b(?:in|of|for|at|on|is|was|did) (?:the|my|our) {word[:-1]}"
        is_open = not covered - measures or len(series) > 1 or any(one.groups for one in series)
        text = plain(words)
        # With no measure named it may be one that the lake lacks, as in "the pH of the pond".
        is_measured = covered & measures or any(one.is_named and not one.measures for one in series)
        if not is_measured and re.search(rf"\b(?:the|much|any|how) {word[:-1]}", text):
            return True
        is_the_place = is_open and re.search(as_the_place, text)
        return bool(is_the_place or re.search(before_a_measure, text))


def _explained(reading: tuple[list[str], list[Series]]) -> int:
    terms, series = reading
    return -len(set(terms).difference(*(each.covered for each in series)))
