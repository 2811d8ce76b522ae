"""Reads each clause of a request, and keeps those that ask for something."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hey_reachy.language.locale import phrases
from hey_reachy.skills.plan import Wording
from hey_reachy.skills.skill import Skill
from hey_reachy.understanding.clause import Clause
from hey_reachy.understanding.moods import Mood
from hey_reachy.understanding.sentences import Match, SentenceMatcher
from hey_reachy.understanding.shortlist import OTHER, TALK, Probabilities, Shortlist, has_a_cue
from hey_reachy.understanding.situation import Situation
from hey_reachy.understanding.splitting import clauses_in

# Probabilities, which the tuning sets of `eval` chose.
SURE = 0.5  # enough to act on a plain order or question
LIKELY = 0.7  # enough to act where only meaning speaks for a skill, and no word or clause
CERTAIN = 0.9  # enough to act on other words, and to do without a large model
MOST_CLAUSES = 12
MOST_WORDS_TO_URGE = 4
FEWEST_WORDS_TO_ANSWER = 3  # beside a step. Fewer are chatter, such as "would you?"
REPLY = "reply"


@dataclass(frozen=True)
class Reading:
    clause: Clause
    wording: Wording
    probabilities: Probabilities
    matches: Sequence[Match] = ()
    """Where sentences account for the clause."""

    @property
    def label(self) -> str:
        return next(iter(self.probabilities))

    @property
    def confidence(self) -> float:
        return self.probabilities[self.label]

    @property
    def names_a_skill(self) -> bool:
        return self.label not in (TALK, OTHER)


@dataclass(frozen=True)
class ClauseReader:
    sentences: SentenceMatcher
    shortlist: Shortlist
    situation: Situation

    def read(self, words: str) -> list[Reading]:
        """Empty for a text of more clauses than any request has."""
        clauses, readings = clauses_in(words, self._stands_alone), list[Reading]()
        for clause in clauses if len(clauses) <= MOST_CLAUSES else ():
            last = next((each for each in reversed(readings) if each.names_a_skill), None)
            readings.append(self._reading(clause, last))
        if any(
            each.names_a_skill and each.confidence >= SURE for each in readings if each.clause.asks
        ):
            return readings
        return self._as_a_whole(words, readings) or readings

    def _as_a_whole(self, words: str, readings: Sequence[Reading]) -> list[Reading]:
        """No one clause holds the request in "she doubts that you can nod, prove her wrong"."""
        clauses = [each.clause for each in readings]
        if len(clauses) < 2 or any(each.mood in (Mood.BAN, Mood.QUOTE) for each in clauses):
            return []
        orders = (each for each in clauses if each.mood in (Mood.ORDER, Mood.WISH))
        is_urged = any(map(_only_urges, orders))
        if not (is_urged or any(each.mood == Mood.QUESTION for each in clauses)):
            return []
        whole = Clause(
            0,
            len(words),
            Mood.WISH if is_urged else Mood.QUESTION,
            [],
            [],
            text=words,
            context=words,
        )
        wording = Wording(words, words, (), {}, self.situation.cancel)
        fitted = {
            k: s for k, s in self.situation.skills.items() if k in self.shortlist.classifier.labels
        }
        reading = Reading(whole, wording, self.shortlist.probabilities(whole, wording, fitted))
        skill = fitted.get(reading.label)
        is_meant = (
            skill
            and reading.confidence >= LIKELY
            and (
                is_urged
                or (skill.effect == "reads" and not any(each.is_supposed for each in clauses))
            )
        )
        return [reading] if is_meant else []

    def _reading(self, clause: Clause, last: Reading | None) -> Reading:
        before = self.situation.skills.get(last.label) if last else None
        clause.follows_a_move = bool(before and before.traits.read and before.effect == "moves")
        clause.follows_a_move &= clause.mood == Mood.QUESTION
        context = clause.context
        if last and phrases("pronouns").opens(clause.core[1:]):  # "raise your head, then level it"
            context = (
                f"{last.clause.text}, {clause.text}"
                if before and before.effect == "moves"
                else context
            )
        wording = Wording(
            clause.text, context, tuple(clause.corrections), {}, self.situation.cancel
        )
        is_plain = clause.asks and not (clause.is_supposed or clause.corrections)
        matches = self.sentences.matches(clause.text) if is_plain else None
        if matches and not matches[0].reflex.does:
            return Reading(clause, wording, {matches[-1].reflex.tool or REPLY: 1.0}, matches)
        if matches and last and matches[0].reflex.does == "repeat":
            return replace(last, clause=clause)
        is_a_sequel = clause.mood == Mood.FRAGMENT and phrases("sequels").found_in(clause.lead)
        if last and is_a_sequel and self._goes_on_from(last, clause.text):
            return Reading(
                clause, Wording(last.wording.text, "", (clause.text,)), last.probabilities
            )
        return Reading(
            clause, wording, self.shortlist.probabilities(clause, wording, self.situation.skills)
        )

    def _goes_on_from(self, last: Reading, text: str) -> bool:
        """As in "left, then right", and not in "two nods, then three shakes"."""
        skills = self.situation.skills
        moves = (each for each in skills.values() if each.effect == "moves" and each.traits.cues)
        named = {each.name for each in moves if not each.traits.read and has_a_cue(each, text)}
        return not (self._stands_alone(text) or (named and last.label not in named))

    def _stands_alone(self, text: str) -> bool:
        label, probability = self.shortlist.fitted_label(text)
        skill = self.situation.skills.get(label)
        is_a_move = (
            skill and skill.effect != "reads" and probability >= CERTAIN and has_a_cue(skill, text)
        )
        return bool(is_a_move or self.sentences.matches(text))


def wanted_of(readings: Sequence[Reading], skills: Mapping[str, Skill]) -> list[Reading]:
    """Beside a clear step, a doubtful one is more likely an aside."""
    if any(each.clause.is_unmeant for each in readings):  # as in "whatever you do, don't"
        readings = [
            e for e in readings if e.clause.mood != Mood.FRAGMENT or _is_a_plain_step(e, skills)
        ]
    asked = [each for each in readings if each.clause.asks]

    has_an_order = any(each.clause.mood == Mood.ORDER for each in asked)

    def is_clear(reading: Reading) -> bool:
        clause, skill = reading.clause, skills.get(reading.label)
        is_direct = clause.mood in (Mood.ORDER, Mood.QUESTION, Mood.WISH)
        is_covered = any(e.label == reading.label and e.clause.mood == Mood.ORDER for e in asked)
        if reading.matches:
            return True
        if not is_direct and (is_covered or (has_an_order and skill and skill.effect == "reads")):
            return bool(phrases("sequels").found_in(clause.lead))
        if skill and clause.mood != Mood.ORDER and skill.effect != "reads":
            is_only_an_offer = skill.effect == "changes" and clause.mood == Mood.STATEMENT
            return reading.confidence >= CERTAIN and not is_only_an_offer
        if is_direct and phrases("bare_joins").found_in(clause.lead):
            return True  # half a request is never dropped in silence
        if is_direct:
            return reading.confidence >= (SURE if skill else CERTAIN)
        is_alone = not any(each.names_a_skill for each in asked if each is not reading)
        return bool(skill) and reading.confidence >= CERTAIN and is_alone

    clear = list(filter(is_clear, readings))
    if any(each.names_a_skill for each in clear):
        kept = (e for e in clear if e.names_a_skill or len(e.clause.core) >= FEWEST_WORDS_TO_ANSWER)
        return _merged(list(kept), skills)
    if has_an_order:
        asked = [each for each in asked if each.clause.mood != Mood.FRAGMENT]
    likely = [
        e for e in asked or readings if e.names_a_skill and (asked or e.confidence >= CERTAIN)
    ]
    return [max(likely, key=lambda each: each.confidence)] if likely else asked[-1:]


def _only_urges(order: Clause) -> bool:
    """As "do it for her" does, which names nothing by itself."""
    is_short = len(order.core) <= MOST_WORDS_TO_URGE and phrases("urging").found_in(order.core)
    return is_short and not (order.is_supposed or phrases("undoing").opens(order.core))


def _is_a_plain_step(reading: Reading, skills: Mapping[str, Skill]) -> bool:
    skill = skills.get(reading.label)
    is_named = skill and reading.confidence >= CERTAIN and has_a_cue(skill, reading.clause.text)
    return bool(reading.matches or is_named or phrases("after_a_ban").found_in(reading.clause.lead))


def _merged(readings: Sequence[Reading], skills: Mapping[str, Skill]) -> list[Reading]:
    """One picture, or one reply, answers the parts of one question."""
    merged = list(readings[:1])
    for reading in readings[1:]:
        last, skill = merged[-1], skills.get(reading.label)
        takes_any_question = (
            skill and skill.effect == "reads" and skill.traits.read and not skill.traits.evidence
        )
        if last.label == reading.label and (takes_any_question or not reading.names_a_skill):
            text = f"{last.wording.text}, {reading.clause.text}"
            merged[-1] = replace(reading, wording=Wording(text, text), matches=())
        else:
            merged.append(reading)
    return merged
