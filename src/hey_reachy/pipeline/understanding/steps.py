"""Makes the steps for a skill, once it is known which one is meant."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from hey_reachy.core.errors import AssistantError
from hey_reachy.pipeline.understanding.added_tools import AddedTools
from hey_reachy.pipeline.understanding.later import LATER, ending_of, for_later, is_bare, is_lasting
from hey_reachy.pipeline.understanding.sentences import Match
from hey_reachy.pipeline.understanding.situation import Situation
from hey_reachy.pipeline.understanding.values import BINDING_ROLES, ValueBinder, taken_by
from hey_reachy.skills.plan import Arguments, Ask, Call, If, Lookup, Say, Step, Steps
from hey_reachy.skills.questions import call_or_question, deed_in_words
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import reply
from hey_reachy.words.moments import spoken_clock
from hey_reachy.words.reader import RETRACTED, Act, Clause
from hey_reachy.words.wording import listed, tidied, to_you

# The reader's probabilities. docs/benchmarks.md shows how the accuracy moves with them.
ACTS_FROM, ASKS_FROM = 0.7, 0.3
MOVES_FROM = 0.5  # a move harms nothing
SURELY_A_VALUE = 0.9


@dataclass(frozen=True)
class StepMaker:
    added: AddedTools
    situation: Situation

    def of_matches(self, matches: Sequence[Match]) -> Steps:
        steps: list[Step] = []
        for match in matches:
            reflex, skill = match.reflex, self.situation.skills.get(match.reflex.tool or "")
            if reflex.tool and not (skill and self.situation.name_for(skill.name)):
                steps.append(Call(reflex.tool))  # which `bound` refuses
                continue
            if reflex.reply:  # first, so that it is said while the robot moves
                steps.append(Say(_with_clock(reflex.reply)))
            if skill:
                stated = reflex.refers_back and self._last_statement()
                arguments = match.arguments | ({reflex.refers_back: stated} if stated else {})
                steps.append(call_or_question(skill, arguments, reflex.ask))
        return self.bound(steps)

    def wording(
        self,
        clause: Clause,
        known: Arguments | None = None,
        earlier: Sequence[str] = (),
        asked_for: str = "",
    ) -> Wording:
        now = self.situation
        last_reply = now.past[-1].reply if now.past else ""
        last_tool = now.last_uses[-1].name if now.last_uses else ""
        about = (last_reply, last_tool, now.facts_on, now.cancel, now.is_guest)
        return Wording(clause, dict(known or {}), tuple(earlier), asked_for, *about)

    def of_skill(self, skill: Skill, wording: Wording, certainty: float = 1) -> Steps:
        """Empty where the words give the skill nothing to go on."""
        if not self.situation.name_for(skill.name):
            return (Say(reply("switched_off")),)
        steps = self._steps(skill, wording)
        least = ACTS_FROM if skill.effect == "changes" else MOVES_FROM * (skill.effect != "reads")
        is_open = any(isinstance(each, Ask) and each.missing for each in steps)
        is_doubtful = min(certainty, 1 if is_open else wording.certainty) < least
        unused = [
            each
            for each in wording.unused
            if each.role != RETRACTED
            and (each.certainty >= SURELY_A_VALUE or skill.effect == "changes")
            and (each.role in BINDING_ROLES or skill.effect == "changes")
        ]
        words = listed([f'"{to_you(each.text)}"' for each in unused])
        if unused and steps and skill.effect == "reads":
            return self.bound([*steps, Say(reply("left_out", words=words))])
        last = steps[-1] if steps else None
        call = last.call if isinstance(last, Ask) else last
        asks_already = isinstance(last, Ask) and not last.missing
        if isinstance(call, Call) and (unused or (is_doubtful and not asks_already)):
            times = {at for e in wording.clause.values if e.role == "time" for at in e.places}
            is_for_later = all(not times.isdisjoint(each.places) for each in unused)
            when, deed = (
                " ".join(each.text for each in unused),
                deed_in_words(self.situation.skills.get(call.tool, skill), call.arguments),
            )
            is_timed = unused and is_for_later and wording.clause.act != Act.QUESTION
            if is_timed and not asks_already and (later := self.timed(steps, when)):
                doubt = Ask(reply("confirm", deed=f"{deed} {when}"), call, when=when)
                return (doubt,) if is_doubtful else later
            key = "confirm" if not unused else "confirm_now" if is_for_later else "confirm_without"
            return (Ask(reply(key, deed=deed, words=words), call, is_a_doubt=not unused),)
        return self.bound(steps)

    def timed(self, steps: Steps, when: str) -> Steps:
        """The same order, which waits or lasts. Empty where it cannot."""
        skills, lasts = self.situation.skills, is_lasting(when)
        calls = [each.call if isinstance(each, Ask) else each for each in steps]
        own = [each for each in calls if isinstance(each, Call) and each.tool in skills]
        if not (self.situation.name_for(LATER) and own and own == calls) or is_bare(when):
            return ()
        kept = [ending_of(each, skills) for each in own] if lasts else own
        [later] = self.with_values((for_later(own, when, skills),))
        if not (all(kept) and isinstance(later, Call) and later.values):
            return ()
        if asks := [replace(each, when=when) for each in steps if isinstance(each, Ask)]:
            return (asks[0],)
        return self.bound([replace(each, lasts=when) for each in own] if lasts else [later])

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

    def with_values(self, steps: Steps) -> Steps:
        def typed(step: Step) -> Step:
            if isinstance(step, If):
                check, then = self.with_values(step.check), self.with_values(step.then)
                return If(check, step.wanted, then)
            if isinstance(step, Call) and (skill := self.situation.skills.get(step.tool)):
                # The gate then meets the same error, and reports it as that call's failure.
                with suppress(AssistantError, ValueError, OverflowError):
                    return skill.with_values(step)
            return step

        return tuple(map(typed, steps))

    def _steps(self, skill: Skill, wording: Wording) -> Steps:
        if skill.workings.bind:
            steps = skill.workings.bind(wording)
        elif skill.origin == BUILT_IN:
            steps = (Call(skill.name, taken_by(skill, wording)),)
        else:
            values = self.added.fit(wording.text, skill).values
            arguments = ValueBinder(self.added.encoder, skill, wording).bound(values)
            steps = (Call(skill.name, arguments),)
        return tuple(
            call_or_question(skill, each.arguments)
            if isinstance(each, Call) and each.tool == skill.name
            else each
            for each in steps
        )

    def _last_statement(self) -> str:
        """For "remember that". Empty if the last words were a question or an order."""
        request = self.situation.past[-1].request if self.situation.past else ""
        acts = {clause.act for clause in self.added.reader.clauses(request)}
        return tidied(request).rstrip(".!") if acts <= {Act.STATEMENT, Act.HINT} else ""


def _with_clock(words: str) -> str:
    now = datetime.now()
    return words.replace("{time}", spoken_clock(now)).replace("{date}", reply("date", now=now))
