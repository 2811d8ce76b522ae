"""Plans a request that no sentence accounts for, one clause at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from hey_reachy.language.locale import phrases, reply
from hey_reachy.language.wording import content_words, listed, plain_words, tidied, to_you
from hey_reachy.skills.plan import (
    Call,
    Choose,
    Describe,
    Fill,
    If,
    Lookup,
    Plan,
    Say,
    Step,
    Steps,
    Talk,
    Wording,
)
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.understanding.clause import Clause
from hey_reachy.understanding.doubts import answers_plainly, doubt_about, refusal_for
from hey_reachy.understanding.handing_over import handed_over
from hey_reachy.understanding.moods import Mood
from hey_reachy.understanding.questions import CONFIRM
from hey_reachy.understanding.readings import (
    CERTAIN,
    LIKELY,
    SURE,
    ClauseReader,
    Reading,
    wanted_of,
)
from hey_reachy.understanding.second_opinion import described_tool, is_general, tools_in_doubt
from hey_reachy.understanding.shortlist import TALK, Shortlist, has_a_cue, has_a_sure_cue
from hey_reachy.understanding.steps import StepMaker
from hey_reachy.understanding.values import is_free_text

WORTH_OFFERING = 0.3  # the probability from which a small model may choose a skill
MOST_NAMED = 3
FACT_IS_THE_ANSWER = 0.8  # a fact's score


@dataclass(frozen=True)
class FreeWording:
    shortlist: Shortlist
    maker: StepMaker
    always_asks_model: bool

    def plan(self, words: str, prompt: str) -> Plan:
        situation = self.maker.situation
        readings = ClauseReader(self.maker.sentences, self.shortlist, situation).read(words)
        wanted = wanted_of(readings, situation.skills)
        if not situation.model_is_large:
            steps = self._steps(words, readings, wanted)
            needs_model = any(isinstance(step, Talk | Choose | Describe | Fill) for step in steps)
            return Plan("model" if needs_model else "shortlist", steps)
        is_plain = all(each.names_a_skill and each.confidence >= CERTAIN for each in readings)
        if wanted and is_plain and len(wanted) == len(readings) and not self.always_asks_model:
            steps = self._steps(words, readings, wanted)
            if all(map(_is_settled, steps)):
                return Plan("shortlist", steps)
        return Plan(
            "model", (handed_over(words, prompt, readings, wanted, self.shortlist, situation),)
        )

    def _steps(self, words: str, readings: Sequence[Reading], wanted: Sequence[Reading]) -> Steps:
        if not wanted:
            ends = [each.clause for each in (*readings[:1], *readings[-1:])]
            is_ban = any(
                c.mood == Mood.BAN and (c.lead or len(c.core) > 1) for c in ends
            )  # not "no"
            return (Say(reply("will_not")) if is_ban else Talk(tidied(words)),)
        steps: list[Step] = []
        for reading in wanted:
            own_words = tidied(words) if len(wanted) == 1 else reading.wording.context
            found = self._steps_of(reading, own_words, [each.clause for each in readings])
            # "Call a taxi and have it wait" is one taxi.
            is_a_gloss = phrases("referring_back").found_in(reading.clause.core[1:2]) and steps[
                -1:
            ] == [*found]
            is_a_copy = reading.wording.corrections and steps[-1:] == [*found]
            steps += () if is_a_gloss or is_a_copy else found
        return tuple(steps)

    def _steps_of(self, reading: Reading, words: str, clauses: Sequence[Clause]) -> Steps:
        clause, skills = reading.clause, self.maker.situation.skills
        skill = skills.get(reading.label)
        only_reads = not reading.matches and (not skill or skill.effect == "reads")
        if only_reads and (told := self._fact_for(reading, words)):
            return told
        is_clear = reading.confidence >= CERTAIN and (not skill or self._may_run(skill, clause))
        is_clear &= not (skill and skill.origin != BUILT_IN and _may_be_general(clause, skill))
        if not (is_clear or clause.condition) and (doubts := tools_in_doubt(reading, skills)):
            then = partial(self._as_described, reading, words, clauses)
            return (Describe(tuple(doubts)[:MOST_NAMED], reading.wording.context, then),)
        return self._as_read(reading, words, clauses)

    def _as_described(
        self, reading: Reading, words: str, clauses: Sequence[Clause], description: str
    ) -> Steps:
        clause, skills = reading.clause, self.maker.situation.skills
        doubts = {
            skills[name]: probability
            for name, probability in tools_in_doubt(reading, skills).items()
        }
        said = phrases("function").after_leading(plain_words(description.replace("_", " ")))
        description = " ".join(said)  # also where the model wrote it as JSON
        skill, is_restated = described_tool(description, doubts, self.shortlist.encoder)
        if is_general(clause, said) and not is_restated:
            return self._without_a_tool(reading, words) if clause.is_particular else (Talk(words),)
        if skill:
            is_restated &= not clause.is_a_message
            restated = Clause(0, 0, Mood.ORDER, said, [], text=description, context=description)
            may_run = self._may_run(skill, clause) or (
                is_restated and self._may_run(skill, restated)
            )
            doubt = doubt_about(clause, skill, clauses) or ("" if may_run else CONFIRM)
            return self.maker.of_skill(skill.name, reading.wording, doubt)
        first = skills.get(reading.label)
        is_certain = first and first.effect == "reads" and reading.confidence >= CERTAIN
        if is_certain or (first and first.origin == BUILT_IN):
            return self._as_read(reading, words, clauses)
        if clause.mood != Mood.STATEMENT and phrases("looking_up").opens(said):
            return (Say(reply("unknown")),)
        is_a_deed = phrases("verbs").opens(said) and not phrases("reading_verbs").opens(said)
        if is_a_deed and clause.mood == Mood.ORDER and reading.probabilities.get(TALK, 0) < SURE:
            return (Say(reply("cannot")),)
        return self._without_a_tool(reading, words)

    def _as_read(self, reading: Reading, words: str, clauses: Sequence[Clause]) -> Steps:
        clause, skills = reading.clause, self.maker.situation.skills
        skill, otherwise = skills.get(reading.label), self._without_a_tool(reading, words)
        offered = tuple(
            n
            for n, probability in reading.probabilities.items()
            if n in skills and probability >= WORTH_OFFERING
        )
        if not reading.names_a_skill or (skill and self._is_a_stray(reading, skill)):
            return otherwise
        doubt = doubt_about(clause, skill, clauses) if skill else ""
        if skill and not (reading.matches or self._may_run(skill, clause)):
            if reading.confidence < CERTAIN:
                return otherwise
            doubt = doubt or CONFIRM
        if skill and not (doubt or clause.condition) and self._is_for_the_model(reading, skill):
            is_open = reading.confidence < CERTAIN  # offered none, a small model often takes it
            return (Choose(offered or (skill.name,), reading.wording, otherwise * is_open),)
        check = self._check(clause.condition) if clause.condition else ()
        doubt = doubt or (CONFIRM if clause.condition and not check else "")
        if reading.matches:
            steps = self.maker.of_matches(reading.matches, doubt)
        else:
            steps = self.maker.of_skill(reading.label, reading.wording, doubt)
        if clause.condition and check:
            said = clause.condition.core
            wanted = phrases("contrary_conditions").opens(said) == phrases("negations").found_in(
                said
            )
            return (If(check, wanted, steps),)
        return steps

    def _is_a_stray(self, reading: Reading, skill: Skill) -> bool:
        """A small model seldom declines, so it gets no skill that no word suggests."""
        least = CERTAIN if skill.effect == "reads" and skill.traits.read else SURE  # the camera
        is_open = skill.origin == BUILT_IN and reading.confidence < least and not skill.traits.knows
        return is_open and not has_a_cue(skill, reading.wording.context)

    def _is_for_the_model(self, reading: Reading, skill: Skill) -> bool:
        """A small model chooses worse than the shortlist does, so it gets only the open cases."""
        if self.always_asks_model:
            return True
        if skill.name not in self.shortlist.classifier.labels:
            shares_a_word = content_words(reading.clause.text) & content_words(skill.spoken_name)
            is_faint = skill.effect == "reads" and not shares_a_word
            return reading.confidence < (LIKELY if is_faint else SURE)
        is_unasked_move = skill.effect != "reads" and reading.clause.mood == Mood.QUESTION
        is_plain = has_a_cue(skill, reading.wording.context) and not is_unasked_move
        return reading.confidence < (SURE if is_plain else CERTAIN)

    def _may_run(self, skill: Skill, clause: Clause) -> bool:
        """To be nearest is not enough for a change. Both deed and object must be its own."""
        if skill.effect != "changes":
            return True
        if skill.traits.knows:
            return not clause.is_a_message
        if skill.traits.undo and has_a_sure_cue(skill, clause.core):
            return not clause.is_a_message  # it says back what it did, and that is easily undone
        values = self.maker.values
        takes_any = skill.origin == BUILT_IN or any(map(is_free_text, skill.parameters.values()))
        if clause.is_a_message and not takes_any:  # "tell Sam to feed the cat" is for Sam
            return False
        has_object = any(values.names_its_object(skill, e) for e in (clause.gist, clause.context))
        has_deed = clause.mood != Mood.ORDER or values.names_its_deed(skill, clause.core)
        return (takes_any or has_object) and has_deed

    def _fact_for(self, reading: Reading, words: str) -> Steps:
        """Code says a plain answer back, as a small model often refuses to tell what is private."""
        situation, mood = self.maker.situation, reading.clause.mood
        if mood not in (Mood.QUESTION, Mood.ORDER) or situation.model_is_large:
            return ()
        score, fact = max(facts := situation.facts_on(words), default=(0.0, ""))
        plain = [text for fit, text in facts if answers_plainly(text, fit, reading.clause.text)]
        bears_on_it = score >= FACT_IS_THE_ANSWER and mood == Mood.QUESTION
        if answers_plainly(fact, score, reading.clause.text) or (
            bears_on_it and refusal_for(reading) and not reading.names_a_skill
        ):
            told = [to_you(each).rstrip(".") for each in dict.fromkeys([fact, *plain])]
            return (Say(reply("you_told_me", fact=listed(told))),)
        return ()

    def _without_a_tool(self, reading: Reading, words: str) -> Steps:
        is_about_the_talk = phrases("about_the_talk").found_in(plain_words(words))
        refusal = "" if self.maker.situation.past and is_about_the_talk else refusal_for(reading)
        return (Say(refusal) if refusal else Talk(words),)

    def _check(self, condition: Clause) -> Steps:
        """The steps that find out whether it holds, if a skill can answer with yes or no."""
        claim, skills = (
            phrases("negations").removed_from(condition.core[1:]),
            self.maker.situation.skills,
        )
        if phrases("timing").opens(condition.core) or not claim:
            return ()
        clause = Clause(0, 0, Mood.QUESTION, claim, [], text=" ".join(claim))
        name, probability = next(
            iter(
                self.shortlist.probabilities(
                    clause, Wording(clause.text, clause.text), skills
                ).items()
            )
        )
        skill, asked = skills.get(name), reply("yes_or_no_question", claim=clause.text)
        can_tell = skill and skill.traits.read and skill.effect == "reads" and probability >= SURE
        return self.maker.of_skill(name, Wording(asked, asked)) if can_tell else ()


def _is_settled(step: Step) -> bool:
    return isinstance(step, Call | Say) or (isinstance(step, Lookup) and not step.is_guess)


def _may_be_general(clause: Clause, skill: Skill) -> bool:
    """ "What's the weather in Paris?" asks for just what `get_weather` is named after."""
    name = phrases("any_name").removed_from(plain_words(skill.spoken_name))
    is_named = f" {reply('the_thing', name=' '.join(name))} " in f" {' '.join(clause.core)} "
    return clause.may_be_general and (not is_named or phrases("generalising").found_in(clause.core))
