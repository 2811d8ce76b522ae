"""Makes the steps for a skill, once it is known which one is meant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from hey_reachy.language.locale import phrases, reply
from hey_reachy.language.moments import spoken_clock
from hey_reachy.language.wording import plain_words
from hey_reachy.skills.plan import Ask, Call, Fill, Lookup, Say, Step, Steps, Wording
from hey_reachy.skills.skill import Skill
from hey_reachy.understanding.follow_ups import last_statement, value_to_ask_again
from hey_reachy.understanding.questions import call_or_question, question_for
from hey_reachy.understanding.sentences import Match, SentenceMatcher
from hey_reachy.understanding.situation import OpenQuestion, Situation
from hey_reachy.understanding.values import (
    ValueReader,
    is_free_text,
    unused_number,
    words_for_model,
)


@dataclass(frozen=True)
class StepMaker:
    values: ValueReader
    sentences: SentenceMatcher
    situation: Situation

    def of_matches(self, matches: Sequence[Match], doubt: str = "") -> Steps:
        steps: list[Step] = []
        for match in matches:
            reflex, skill = match.reflex, self.situation.skills.get(match.reflex.tool or "")
            if reflex.tool and not (skill and self.situation.name_for(skill.name)):
                steps.append(Call(reflex.tool))  # which `bound` refuses
                continue
            if reflex.reply and not doubt:  # first, so that it is said while the robot moves
                steps.append(Say(_with_clock(reflex.reply)))
            if skill:
                stated = reflex.refers_back and last_statement(self.situation.past)
                arguments = match.arguments | ({reflex.refers_back: stated} if stated else {})
                steps.append(call_or_question(skill, arguments, doubt, reflex.ask))
        return self.bound(steps)

    def of_skill(
        self, name: str, wording: Wording, doubt: str = "", *, must_change: bool = False
    ) -> Steps:
        """With `must_change`, it is empty where the words amend none of the known values."""
        if not self.situation.name_for(name):
            return (Say(reply("switched_off")),)
        skill, situation = self.situation.skills[name], self.situation
        wording = replace(wording, cancel=situation.cancel, is_guest=situation.is_guest)
        if skill.traits.read:
            steps = skill.traits.read(wording)
            return self.bound(
                [
                    call_or_question(skill, s.arguments, doubt)
                    if isinstance(s, Call) and s.tool == name
                    else s
                    for s in steps
                ]
            )
        arguments, open_names = self.values.read(skill, wording)
        if must_change and arguments != wording.known:
            open_names = ()
        elif must_change and not open_names:
            is_other = phrases("the_other").found_in(plain_words(wording.attempts[-1]))
            if not (is_other and (again := value_to_ask_again(skill, arguments))):
                return ()
            rest = {key: value for key, value in arguments.items() if key != again}
            return (Ask(question_for(skill.parameters[again]), Call(name, rest), again),)
        if not doubt and (unused := unused_number(skill, wording.attempts[-1], arguments)):
            return (Ask(question_for(unused), Call(name, arguments), unused.name),)
        if open_names:
            return (Fill(Call(name, arguments), open_names, words_for_model(wording), doubt),)
        return self.bound([call_or_question(skill, arguments, doubt)])

    def of_answer(self, skill: Skill, open_: OpenQuestion, answer: str, *, is_bare: bool) -> Steps:
        """Empty where the answer holds no value for the question."""
        call, missing = open_.ask.call, open_.ask.missing
        parameter, wording = (
            skill.parameters.get(missing),
            Wording(open_.request, "", (answer,), call.arguments),
        )
        if parameter is None:
            steps = self.of_skill(skill.name, wording)
            return () if steps == (open_.ask,) else steps
        if is_free_text(parameter):
            is_message = phrases("message_names").found_in(parameter.spoken_name.split())
            given: Any = [answer] if parameter.is_list else answer
            found = {missing: given} if is_bare or is_message else {}
        else:
            found = self.values.of_answer(skill, parameter, answer)
        return (
            self.bound([call_or_question(skill, call.arguments | found)])
            if missing in found
            else ()
        )

    def filled(self, fill: Fill, given: dict[str, Any]) -> Steps:
        """Once the model has given what it found."""
        skill = self.situation.skills[fill.call.tool]
        said = self.values.checked(skill, fill.words, {k: given.get(k) for k in fill.names})
        if not said and set(fill.names) & set(
            fill.call.arguments
        ):  # a correction that named nothing
            return (Say(reply("cannot")),)
        return self.bound([call_or_question(skill, fill.call.arguments | said, fill.doubt)])

    def bound(self, steps: Sequence[Step], *, quietly: bool = False) -> Steps:
        """The steps that the profile permits, and a word on the rest."""
        kept: list[Step] = []
        was_refused = False
        for step in steps:
            if isinstance(step, Call) and (name := self.situation.name_for(step.tool)):
                kept.append(replace(step, tool=name))
            elif isinstance(step, Call) or (
                isinstance(step, Lookup)
                and not all(self.situation.name_for(c.tool) for c in step.calls)
            ):
                was_refused = True
            else:
                kept.append(step)
        return (*kept, Say(reply("switched_off"))) if was_refused and not quietly else tuple(kept)


def _with_clock(words: str) -> str:
    now = datetime.now()
    return words.replace("{time}", spoken_clock(now)).replace("{date}", reply("date", now=now))
