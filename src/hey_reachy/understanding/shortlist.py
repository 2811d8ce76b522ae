"""The second stage. It tells how likely a clause is to be for each skill, or for none."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from hey_reachy.language.amounts import amounts_in
from hey_reachy.language.classifier import Classifier
from hey_reachy.language.locale import Phrases, phrases, table
from hey_reachy.language.sentence_encoder import SentenceEncoder, Vector
from hey_reachy.language.wording import content_words, plain, plain_words, stem, stems
from hey_reachy.skills.plan import Wording
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.understanding.clause import Clause
from hey_reachy.understanding.moods import Mood, is_past, main_part
from hey_reachy.understanding.values import is_free_text, is_time, named_values, with_synonyms

TALK, OTHER = "talk", "other"
"""What a model can answer by itself, and what would take a tool that is not there."""

# The tuning sets of `eval` chose these. A likeness runs from about 0 to 1.
EVEN_LIKENESS = 0.25  # at which a skill is as likely as a tool that is not there
LIKENESS_A_NAT = 0.045  # how much more makes it e times as likely
NAME_BONUS = 0.12  # for all the words of its name
WORD_BONUS = 0.03  # for each of the first two words that its description shares
VALUE_BONUS = 0.08  # for one of its choices or units
MISFIT = 0.12  # for a number with nowhere to go, or a question in general
CONTEXT_SHARE = 0.9  # of the likeness of the clause with its asides
LEAST_OTHER = 0.01  # so that the classifier cannot hide a skill that it has never heard of
LEAST_IF_PARTICULAR = 0.3
WITH_A_CUE, WITHOUT_A_CUE = 1.5, 0.15  # factors on a fitted skill's probability
AFTER_A_MOVE = 6.0  # as in "turn right and tell me who is there"
KNOWN = 60.0  # the odds for a skill whose live data knows the words
FAINT = 0.01
WORTH_SHOWING = 0.2
MOST_FRAGMENT_WORDS = 8

Probabilities = dict[str, float]


@dataclass(frozen=True)
class Shortlist:
    encoder: SentenceEncoder
    classifier: Classifier
    _vectors: WeakKeyDictionary[Skill, Vector] = field(default_factory=WeakKeyDictionary)

    def probabilities(
        self, clause: Clause, wording: Wording, skills: Mapping[str, Skill]
    ) -> Probabilities:
        """The likeliest is first. A skill that the clause's mood rules out is not there."""
        fitted = self.classifier.probabilities(plain(clause.gist))
        weights = {TALK: fitted.pop(TALK), OTHER: fitted.pop(OTHER)}
        other_share = weights[OTHER] / max(sum(weights.values()), 1e-12)
        for name, probability in fitted.items():
            factor = _factor(skills[name], probability, clause, wording) if name in skills else 0.0
            if factor:
                weights[name] = (
                    probability * factor / (1 - probability + probability * min(factor, 1))
                )
            freed = max(0.0, probability - weights.get(name, 0))
            weights[OTHER] += freed * other_share
            weights[TALK] += freed * (1 - other_share)
        gist = wording if clause.gist == clause.text else Wording(clause.gist)
        share = weights[OTHER] + (LEAST_IF_PARTICULAR if clause.is_particular else LEAST_OTHER)
        for skill in skills.values():
            if skill.traits.knows:
                is_for_it = _asks_for(skill, clause) and skill.traits.knows(clause.text)
                weights[skill.name] = (1 + share) * KNOWN * is_for_it
            elif skill.name not in fitted and _suits(skill, clause):
                likeness = self._likeness(skill, gist) + _bonus(skill, clause)
                weights[skill.name] = share * math.exp((likeness - EVEN_LIKENESS) / LIKENESS_A_NAT)
        total = sum(weights.values())
        return {name: weights[name] / total for name in sorted(weights, key=lambda k: -weights[k])}

    def fitted_label(self, text: str) -> tuple[str, float]:
        return next(iter(self.classifier.probabilities(plain(text)).items()))

    def alike(self, text: str, skills: Collection[Skill]) -> list[str]:
        """Those that it may be about, whatever its mood. The nearest is first."""
        scores = {
            skill.name: self._likeness(skill, Wording(text), is_strict=False) for skill in skills
        }
        return sorted((n for n in scores if scores[n] >= WORTH_SHOWING), key=lambda n: -scores[n])

    def _likeness(self, skill: Skill, wording: Wording, *, is_strict: bool = True) -> float:
        traits, context = skill.traits, wording.context or wording.text
        if traits.knows:
            return 1.0 if traits.knows(wording.text) or has_a_cue(skill, wording.text) else -1.0
        if skill.origin == BUILT_IN and not (traits.examples and has_a_cue(skill, wording.text)):
            return -1.0
        asked = self.encoder.vector(wording.text)
        if not asked.any():  # there is no sentence model, so shared words must do
            words = content_words(context)
            return len(words & content_words(skill.own_words)) / (len(words) + 2)
        if skill not in self._vectors:
            texts = (skill.about, *traits.examples, *traits.unlike)
            self._vectors[skill] = np.array([self.encoder.vector(text) for text in texts])
        alike, unlike = np.split(self._vectors[skill], [1 + len(traits.examples)])
        likeness = float((alike @ asked).max())
        if is_strict and len(unlike) and (unlike @ asked).max() > likeness:
            return -1.0
        return max(likeness, CONTEXT_SHARE * float((alike @ self.encoder.vector(context)).max()))


def has_a_cue(skill: Skill, text: str) -> bool:
    cues = {stem(cue) for cue in Phrases(skill.traits.cues).all}
    return not cues or not cues.isdisjoint(
        map(stem, phrases("no_cues").removed_from(plain_words(text)))
    )


def has_a_sure_cue(skill: Skill, words: list[str]) -> bool:
    return Phrases(skill.traits.sure_cues).found_in(phrases("no_cues").removed_from(words))


def may_read(clause: Clause) -> bool:
    """ "Give me the news" may only read, and "give the cat some food" may not."""
    if clause.mood != Mood.ORDER:
        return True
    is_given_away = phrases("giving").opens(clause.core) and not phrases("speakers").found_in(
        clause.core[1:2]
    )
    return phrases("reading_verbs").opens(clause.core) and not is_given_away


def _factor(skill: Skill, probability: float, clause: Clause, wording: Wording) -> float:
    """By which the words multiply the classifier's odds for a skill that it was fitted on."""
    if not _suits_fitted(skill, clause):
        return 0.0
    if skill.traits.evidence:
        if probability < FAINT and not phrases("definite").found_in(plain_words(wording.text)):
            return 1.0  # live data takes time to read
        return math.exp(skill.traits.evidence(wording)) * (1 if may_read(clause) else WITHOUT_A_CUE)
    if skill.effect == "reads" and skill.traits.cues and clause.follows_a_move:
        return AFTER_A_MOVE
    return WITH_A_CUE if has_a_cue(skill, wording.context) else WITHOUT_A_CUE


def _suits_fitted(skill: Skill, clause: Clause) -> bool:
    """The classifier knows roundabout requests for these, so only the plain cases are ruled out."""
    if clause.mood in (Mood.BAN, Mood.QUOTE, Mood.CONDITION):
        return False
    if skill.effect == "reads":
        return not clause.is_supposed
    is_a_role = skill.effect == "shows" and len(clause.core) > 1  # "pretend that you are lost"
    if phrases("ceasing").opens(clause.core) or (clause.is_supposed and not is_a_role):
        return False
    if clause.mood == Mood.QUESTION:
        is_to_the_robot = phrases("the_robot").found_in(clause.core)
        return is_to_the_robot and not phrases("past_questions").opens(clause.core)
    is_told = is_past(clause.core) or phrases("reporting").found_in(clause.core)
    is_in_a_series = phrases("early").found_in([*clause.lead, *clause.core[:2]])
    return clause.mood != Mood.STATEMENT or is_in_a_series or not is_told


def _asks_for(skill: Skill, clause: Clause) -> bool:
    if not clause.asks or clause.is_supposed:
        return False
    is_denied = phrases("negations").found_in(main_part(clause.core))
    is_a_question = clause.mood == Mood.QUESTION
    return is_a_question if skill.effect == "reads" else not (is_a_question or is_denied)


def _suits(skill: Skill, clause: Clause) -> bool:
    words, verb = clause.core, "".join(clause.core[:1])
    own = {*map(stem, plain_words(skill.own_words))}
    if skill.effect == "reads":
        is_own_verb = stem(verb) in content_words(
            f"{skill.spoken_name} {skill.summary.partition(' ')[0]}"
        )
        return clause.asks and not clause.is_supposed and (may_read(clause) or is_own_verb)
    if clause.mood == Mood.STATEMENT:  # which leads only to an offer
        return phrases("needing").found_in(words) and not (is_past(words) or clause.is_supposed)
    if not clause.asks or clause.mood == Mood.QUESTION or clause.is_supposed:
        return False
    is_long = clause.mood == Mood.FRAGMENT and len(words) > MOST_FRAGMENT_WORDS
    takes_text = any(map(is_free_text, skill.parameters.values()))  # which may hold any word
    if is_long or phrases("excepting").found_in(words):
        return False
    if phrases("negations").found_in(main_part(words)) and not takes_text:
        return False
    is_switch = any(each.kind == "boolean" for each in skill.parameters.values())
    can_undo = is_switch or not own.isdisjoint(map(stem, phrases("undoing").all))
    is_switched = clause.mood == Mood.FRAGMENT or phrases("switching").opens(words)
    if is_switched and phrases("switched_off").found_in(words):
        has_a_level = any(
            phrases("percent_names").found_in(e.words) for e in skill.parameters.values()
        )
        if not (
            is_switch or has_a_level or {*map(stem, phrases("switched_off", "ceasing").all)} & own
        ):
            return False
    if phrases("undoing").opens(words):
        if words[1:] and words[1].endswith(tuple(phrases("gerund_endings").all)):  # "skip watering"
            return can_undo and stem(words[1]) in own and not phrases("on").found_in(words)
        if not (can_undo or phrases("toward").found_in(words)):
            return False
    is_only_read = phrases("reading_verbs").opens(words) and not phrases("two_way_verbs").opens(
        words
    )
    if (is_only_read or phrases("checking").opens(words)) and stem(verb) not in own:
        return False
    named = {*map(stem, plain_words(skill.spoken_name))}
    return is_switch or not _is_opposed({*map(stem, words)}, named, own)


def _is_opposed(said: set[str], named: set[str], offered: set[str]) -> bool:
    """ "Unlock the door" is no request for `lock_door`."""
    for pair in table("words")["opposites"]:
        one, other = ({*map(stem, Phrases(side).all)} for side in pair)
        for wanted, done in ((one, other), (other, one)):
            if said & wanted and named & done and not (said & done or offered & wanted):
                return True
    return False


def name_bonus(skill: Skill, said: frozenset[str]) -> float:
    named = stems(phrases("any_name").removed_from(plain_words(skill.spoken_name)))
    return NAME_BONUS * len(named & said) / max(1, len(named))


def _bonus(skill: Skill, clause: Clause) -> float:
    """What the words themselves add to a likeness in meaning."""
    words = plain_words(clause.gist)
    said = with_synonyms(stems(words))
    bonus = name_bonus(skill, said)
    bonus += WORD_BONUS * min(2, len(said & content_words(skill.about)))
    bonus += VALUE_BONUS * bool(named_values(skill, words))
    has_room = any(e.is_number or is_time(e) or is_free_text(e) for e in skill.parameters.values())
    is_for_the_speaker = (
        may_read(clause)
        and clause.mood == Mood.ORDER
        and phrases("readings", "news").found_in(words)
    )
    misfits = (
        bool(amounts_in(words)) and not has_room and clause.mood != Mood.QUESTION,
        clause.mood == Mood.QUESTION and phrases("generalising").found_in(words),
        skill.effect != "reads" and is_for_the_speaker,
        # The nearest of many examples is nearer than one description.
        skill.origin == BUILT_IN and not has_a_sure_cue(skill, words),
    )
    bonus += VALUE_BONUS * has_a_sure_cue(skill, words)
    return bonus - MISFIT * sum(misfits)
