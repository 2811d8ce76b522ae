"""Tells which of the owner's tools a clause is for, by their descriptions."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from hey_reachy.skills.skill import Skill
from hey_reachy.words.reader import Clause, Odds, Reader, Value
from hey_reachy.words.sentence_encoder import SentenceEncoder, Vector
from hey_reachy.words.wording import content_words

MOST_COMPARED = 3  # each takes about 5 ms
LEAST_LIKENESS = 0.1
MOST_BEHIND_THE_NEAREST = 0.15
SAME_JOB = 0.42
NAMES_ARE_NEARER = 0.2  # to each other, than a name is to a description
SURELY_OPPOSED = 0.6
OPPOSITES = (
    *(("lock", "unlock"), ("lock", "open"), ("close", "open"), ("arm", "disarm")),
    *(("start", "stop"), ("start", "off"), ("on", "stop"), ("on", "off"), ("next", "previous")),
)
USUAL_LIKENESS = 0.2  # of an unrelated tool


@dataclass(frozen=True)
class Fit:
    skill: Skill
    log_odds: float
    """By the reader's comparison."""
    values: tuple[Value, ...]
    """Each has its parameter's name as its role."""
    likeness: float
    lead: float = 0
    """In likeness, over the nearest other tool."""


@dataclass(frozen=True)
class AddedTools:
    reader: Reader
    encoder: SentenceEncoder
    _vectors: WeakKeyDictionary[Skill, Vector] = field(default_factory=WeakKeyDictionary)
    _ways: WeakKeyDictionary[Skill, Odds] = field(default_factory=WeakKeyDictionary)

    def fits(self, text: str, skills: Collection[Skill]) -> list[Fit]:
        nearest = self.nearest(text, skills)
        first, second = [*(likeness for _, likeness in nearest), USUAL_LIKENESS, USUAL_LIKENESS][:2]
        fits = []
        for place, (skill, likeness) in enumerate(nearest[:MOST_COMPARED]):
            if likeness >= first - MOST_BEHIND_THE_NEAREST:
                rival = first if place else max(second, USUAL_LIKENESS)
                fits.append(replace(self.fit(text, skill), lead=likeness - rival))
        return fits

    def standing_for(self, label: str, skills: Collection[Skill]) -> Skill | None:
        """The tool that does what one of the reader's skills would, such as `get_weather`."""
        job, skills = label.replace("_", " "), list(skills)
        by_name = self.encoder.likeness(job, [each.spoken_name for each in skills])
        scores = {
            each: max(self._likeness(job, each)[0], name - NAMES_ARE_NEARER)
            for each, name in zip(skills, by_name, strict=True)
        }
        alike = (each for each in skills if scores[each] >= SAME_JOB)
        return max(alike, key=scores.__getitem__, default=None)

    def nearest(self, text: str, skills: Collection[Skill]) -> list[tuple[Skill, float]]:
        scored = [(each, self._likeness(text, each)[0]) for each in skills]
        return sorted((e for e in scored if e[1] >= LEAST_LIKENESS), key=lambda each: -each[1])

    def fit(self, text: str, skill: Skill) -> Fit:
        likeness, example = self._likeness(text, skill)
        about = f"{skill.spoken_name}: {example or skill.summary}."
        parameters = {name: each.about for name, each in skill.parameters.items()}
        return Fit(skill, *self.reader.compare(text, about, parameters, likeness), likeness)

    def is_opposed(self, clause: Clause, skill: Skill) -> bool:
        """ "Unlock the door" is very like `lock_door`, but has the opposite way."""
        is_a_switch = any(each.kind == "boolean" for each in skill.parameters.values())
        if is_a_switch or content_words(clause.way) & content_words(skill.about):
            return False
        if skill not in self._ways:
            self._ways[skill] = next(iter(self.reader.clauses(skill.summary)), clause).ways
        both = (clause.ways, self._ways[skill])
        return any(
            said[one] * own[other] >= SURELY_OPPOSED
            for one, other in OPPOSITES
            for said, own in (both, both[::-1])
        )

    def _likeness(self, text: str, skill: Skill) -> tuple[float, str]:
        """Also the owner's example, where one is nearer than the description."""
        examples = ("", *skill.traits.examples)
        texts = (skill.about, *skill.traits.examples, *skill.traits.unlike)
        if (asked := self.encoder.vector(text)).any():
            if skill not in self._vectors:
                self._vectors[skill] = np.array([self.encoder.vector(each) for each in texts])
            scores = self._vectors[skill] @ asked
        else:  # there is no sentence model, so shared words must do
            words = content_words(text)
            scores = np.array([len(words & content_words(e)) / (len(words) + 1) for e in texts])
        best = int(scores.argmax())
        return (float(scores[best]), examples[best]) if best < len(examples) else (0.0, "")
