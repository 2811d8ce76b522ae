"""Turns a request into a plan: by the last turn, by sentences, or by the shortlist and model."""

from dataclasses import dataclass, replace

from hey_reachy.language.locale import phrases, reply, table
from hey_reachy.language.wording import plain_words
from hey_reachy.skills.plan import Call, Manner, Plan, Say, Step, Steps, Wording
from hey_reachy.understanding import follow_ups
from hey_reachy.understanding.free_wording import FreeWording
from hey_reachy.understanding.mending import with_time_mended
from hey_reachy.understanding.moods import Mood, is_past, mood_of
from hey_reachy.understanding.own_affairs import abilities, briefing, said_again
from hey_reachy.understanding.questions import CONFIRM, call_or_question, missing_value
from hey_reachy.understanding.sentences import Match, SentenceMatcher, kind_of
from hey_reachy.understanding.shortlist import Shortlist
from hey_reachy.understanding.situation import OpenQuestion, Situation
from hey_reachy.understanding.splitting import clauses_in
from hey_reachy.understanding.steps import StepMaker
from hey_reachy.understanding.values import ValueReader, is_free_text, is_time

_OWN_AFFAIRS = {"say again": said_again, "tell abilities": abilities, "brief": briefing}


@dataclass(frozen=True)
class Planner:
    sentences: SentenceMatcher
    shortlist: Shortlist
    values: ValueReader
    always_asks_model: bool = False

    def plan(self, words: str, situation: Situation, prompt: str = "") -> Plan:
        """`prompt` is what a large model gets, where that is more than the words."""
        maker, asked = self.maker(situation), situation.question
        if asked and (steps := self._answer(words, asked, maker)):
            is_exact = self.sentences.matches(asked.request)
            return Plan("follow-up", steps, "order" if is_exact else manner_of(asked.request))
        if not self.always_asks_model:
            if matches := self._matches(words):
                if matches[0].reflex.does == "repeat":
                    return self._again(situation, maker)
                if own := _OWN_AFFAIRS.get(matches[0].reflex.does or ""):
                    return Plan("sentences", own(situation))
                return Plan("sentences", maker.of_matches(matches))
            if steps := self._amendment(words, situation, maker):
                return Plan("follow-up", steps, "unclear")
        free = FreeWording(self.shortlist, maker, self.always_asks_model)
        return replace(free.plan(words, prompt or words), manner=manner_of(words))

    def maker(self, situation: Situation) -> StepMaker:
        return StepMaker(self.values, self.sentences, situation)

    def _matches(self, words: str) -> list[Match] | None:
        if _ends_called_off(words):
            return None
        mended = with_time_mended(words)
        return (mended and self.sentences.matches(mended)) or self.sentences.matches(words)

    def _answer(self, words: str, asked: OpenQuestion, maker: StepMaker) -> Steps:
        """Empty where the words are a new request, which leaves the question unanswered."""
        ask, agrees = asked.ask, follow_ups.yes_or_no(words)
        if not (skill := maker.situation.skills.get(ask.call.tool)):
            return ()
        known, parameter = ask.call.arguments, skill.parameters.get(ask.missing)
        matches = self.sentences.matches(words)
        if matches and matches[0].reflex.does in ("repeat", "say again"):
            return (ask,)
        if ask.takes_any_answer:
            return () if matches else maker.bound([Call(skill.name, known | {ask.missing: words})])
        if ask.options and agrees is not False:
            return (ask,) if agrees else maker.bound(follow_ups.chosen_from(ask, words))
        if agrees is not None and parameter and parameter.kind == "boolean":
            return maker.bound([call_or_question(skill, known | {ask.missing: agrees})])
        if agrees is False:
            return (Say(reply("all_right")),)
        if agrees and ask.missing:
            return (ask,)
        if agrees:
            if missing_value(skill, known):
                return maker.bound([call_or_question(skill, known)])
            return maker.bound(
                ask.agreed(for_always=phrases("always").found_in(plain_words(words)))
            )
        if not ask.missing:
            change = follow_ups.correction_in(words)
            wording = Wording(asked.request, "", (change,), known)
            return maker.of_skill(skill.name, wording, CONFIRM, must_change=True) if change else ()
        answer = follow_ups.correction_in(words) or follow_ups.bare_answer(words)
        mood = mood_of(plain_words(answer))[0] if answer else Mood.QUESTION
        if matches or mood in (Mood.QUESTION, Mood.BAN):
            return ()
        if parameter and not is_free_text(parameter) and is_past(plain_words(answer)):
            return ()  # "it was 25 yesterday"
        if parameter and is_time(parameter) and skill.traits.read:
            return maker.of_skill(skill.name, Wording(asked.request, "", (answer,), known))
        request = follow_ups.bare_answer(asked.request)
        for join in table("words")["answer_joins"]:
            matches = self.sentences.matches(f"{request} {join}{answer}")
            if matches and matches[-1].reflex.tool == skill.name and not matches[-1].reflex.ask:
                return maker.of_matches(matches[-1:])
        return maker.of_answer(skill, asked, answer, is_bare=mood != Mood.ORDER)

    def _again(self, situation: Situation, maker: StepMaker) -> Plan:
        if not situation.past:
            return Plan("follow-up", (Say(reply("nothing_to_repeat")),))
        last, steps = situation.past[-1], list[Step]()
        for call in last.calls:
            skill = situation.skills.get(call.tool)
            if skill and skill.traits.evidence:  # its calls alone would say nothing
                first, *later = follow_ups.earlier_wordings(situation.past, skill)
                return Plan(
                    "follow-up", maker.of_skill(call.tool, Wording(first, "", tuple(later)))
                )
            if skill and skill.traits.repeatable:
                steps.append(call_or_question(skill, call.arguments))
        return Plan("follow-up", maker.bound(steps) or (Say(last.reply),))

    def _amendment(self, words: str, situation: Situation, maker: StepMaker) -> Steps:
        """Empty unless the words correct the last call, or go on from it."""
        if not (situation.past and (calls := situation.past[-1].calls)):
            return ()
        last, skill = calls[-1], situation.skills.get(calls[-1].tool)
        said = " ".join(phrases("politeness", "no").after_leading(plain_words(words)))
        if said in phrases("taking_back") and skill and skill.traits.undo:
            return maker.bound([skill.traits.undo(last.arguments)])
        # "And now right" goes on from "look left". A bare "right" is just a word.
        found = self.sentences.matches(words, kind_of(last.tool, last.arguments))
        if found and len(words.split()) > 1:
            return maker.of_matches(found)
        correction = follow_ups.correction_in(words)
        if not skill or not (change := correction or follow_ups.sequel_in(words, skill)):
            return ()
        first, *later = follow_ups.earlier_wordings(situation.past, skill)
        wording = Wording(first, "", (*later, change), last.arguments, situation.cancel)
        if skill.traits.evidence and skill.traits.evidence(wording) < 0:
            return ()
        steps = maker.of_skill(skill.name, wording, must_change=True)
        if steps == (last,):
            return ()
        if correction and skill.traits.undo and steps and isinstance(steps[0], Call):
            return (*maker.bound([skill.traits.undo(last.arguments)]), *steps)
        return steps


def manner_of(words: str) -> Manner:
    """ "Tell me the weather" has the form of an order, and asks a question."""
    asking = [each for each in clauses_in(words) if each.asks]
    questions = [
        each.mood == Mood.QUESTION or phrases("telling_verbs").opens(each.core) for each in asking
    ]
    if asking and all(each.mood == Mood.QUESTION for each in asking):
        return "question"
    is_ordered = any(each.mood in (Mood.ORDER, Mood.WISH) for each in asking)
    return "order" if is_ordered and not any(questions) else "unclear"


def _ends_called_off(words: str) -> bool:
    """As in "remind me at six to call Sam, oh, never mind", which free text would swallow."""
    said = phrases("politeness").before_trailing(plain_words(words))
    rest = phrases("call_offs").before_trailing(said)
    return (
        rest != said
        and bool(phrases("politeness", "correcting").removed_from(rest))
        and not any(each.asks for each in clauses_in(words))
    )
