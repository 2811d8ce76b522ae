"""Carries out a plan, through one wake's agent."""

import asyncio
from dataclasses import dataclass, replace

from strands.types.content import Message

from hey_reachy.core.events import ToolUse
from hey_reachy.pipeline.toolbox.persona import Persona
from hey_reachy.pipeline.understanding.later import ending_of, for_later
from hey_reachy.pipeline.understanding.steps import StepMaker
from hey_reachy.pipeline.wake.agent import AgentSession
from hey_reachy.pipeline.wake.history import messages_of, said_by, words_of
from hey_reachy.pipeline.wake.lead import Lead
from hey_reachy.pipeline.wake.replier import NoAnswer, Replier
from hey_reachy.pipeline.wake.replies import LENGTHS
from hey_reachy.skills import plan
from hey_reachy.words import prompt
from hey_reachy.words.locale import phrases
from hey_reachy.words.wording import plain_words

FACT_IS_WORTH_TELLING = 0.5  # a small model makes an answer out of any fact that it is shown
PAST_TURN_LIKENESS = 0.45
MOST_PAST_TURNS = 3


@dataclass
class Executor:
    """It lasts for one wake."""

    session: AgentSession
    maker: StepMaker
    persona: Persona
    request: str
    ends_early: bool
    question: plan.Ask | None = None
    _verdict: bool | None = None
    """Of the last call or lookup."""

    def __post_init__(self) -> None:
        self.replier = Replier(self.session)

    async def carry_out(self, whole: plan.Plan) -> None:
        """A question comes last, so that the robot listens straight after it."""
        gate = self.session.gate
        gate.manner = whole.manner
        await self._take_all(whole.steps)
        self.session.say(gate.note)
        self.question = gate.question or self.question
        if self.question:
            self.session.say(self.question.question)

    async def _take_all(self, steps: plan.Steps) -> None:
        for step in steps:
            if not self.session.budget.exceeded:
                await self._take(step)

    async def _take(self, step: plan.Step) -> None:
        session = self.session
        match step:
            case plan.Say():
                session.say(step.text)
            case plan.Ask():
                # A guest must leave no question open, for someone in the room to say yes to.
                if session.gate.admits(step.call.tool):
                    self.question = self.question or step
            case plan.Call():
                if use := await session.run(step):
                    await self._report(use)
                    await self._store_the_ending(step, use)
            case plan.Lookup():
                await self._look_up(step)
            case plan.If():
                self._verdict = None
                await self._take_all(step.check)
                if self._verdict is step.wanted:
                    await self._take_all(step.then)
            case plan.Choose():
                await self._choose(step)
            case plan.Talk():
                await self._talk(step)
            case plan.Converse():
                await self._converse(step)

    async def _report(self, use: ToolUse) -> None:
        skill, typed = self.session.skills[use.name], self.session.tools.typed_result(use)
        self._verdict = typed.verdict if typed else None
        if question := self.session.question_from(use):
            self.question = self.question or question
        elif (words := self.session.words_for(use)) is not None:
            self.session.say(words)
            self.session.chose_silence |= skill.traits.is_silent
        else:
            result = prompt.fitted(use.result, prompt.MAX_OUTCOME_CHARS)
            asked = prompt.told("outcome", words=self.request, result=result)
            await self.replier.reply_to([said_by("user", asked)])

    async def _store_the_ending(self, call: plan.Call, use: ToolUse) -> None:
        skills, typed = self.maker.situation.skills, self.session.tools.typed_result(use)
        if call.lasts and self.question and self.session.question_from(use):
            self.question = replace(self.question, when=call.lasts)
        elif call.lasts and typed and typed.is_done and (end := ending_of(call, skills)):
            await self._take_all(self.maker.bound([for_later([end], call.lasts, skills)]))

    async def _look_up(self, step: plan.Lookup) -> None:
        results = []
        for call in step.calls:
            if not (use := await self.session.run(call)):
                return
            results.append(self.session.tools.typed_result(use))
        self.session.say((found := step.reply_to(results)).words)
        self._verdict = found.verdict

    async def _choose(self, step: plan.Choose) -> None:
        skills = self.maker.situation.skills
        options = "\n".join(f"{name}: {skills[name].summary}" for name in step.skills)
        asked = prompt.told("choose", words=step.words, options=options)
        chosen = await self.replier.choose(asked, step.skills)
        await self._take_all(await asyncio.to_thread(step.then, chosen))

    async def _talk(self, step: plan.Talk) -> None:
        words = step.words
        found = self.maker.situation.facts_on(words)
        facts = [fact for score, fact in found if score >= FACT_IS_WORTH_TELLING]
        is_about_now = phrases("about_now").found_in(plain_words(words))
        asked = prompt.with_facts(prompt.with_clock(words) if is_about_now else words, facts)
        messages = [*self._turns_that_matter(words), _sized(asked, step.length)]
        await self.replier.reply_to(messages, LENGTHS[step.length])

    def _turns_that_matter(self, words: str) -> list[Message]:
        """A small machine reads about 30 tokens a second, so it is shown no others."""
        past, said = self.maker.situation.past, plain_words(words)
        likeness = self.maker.added.encoder.likeness(words, [turn.request for turn in past])
        wanted = [alike >= PAST_TURN_LIKENESS for alike in likeness]
        follows_on = phrases("following_on").opens(said)
        refers_back = phrases("referring_back").found_in(said)
        if past and (follows_on or refers_back or past[-1].reply.endswith("?")):
            wanted[-2:] = [True] * len(wanted[-2:])
        turns = [turn for turn, is_wanted in zip(past, wanted, strict=True) if is_wanted]
        return [message for turn in turns[-MOST_PAST_TURNS:] for message in words_of(turn)]

    async def _converse(self, step: plan.Converse) -> None:
        session, situation = self.session, self.maker.situation
        recent = [use.name for turn in situation.past[-1:] for use in turn.tools if not use.kind]
        session.show(self.persona.shown([*recent, *step.likely]))  # a built-in skill's has a kind
        messages = [each for n, turn in enumerate(situation.past) for each in messages_of(turn, n)]
        facts = [] if step.only else [fact for _, fact in situation.facts_on(self.request)]
        asked = prompt.with_facts(prompt.with_clock(step.prompt), facts)
        messages.append(_sized(asked, step.length))
        session.lead = lead = Lead(step, session.skills, session.tools, ends_early=self.ends_early)
        session.gate.doubtful = step.doubtful
        await self.replier.reply_to(messages, LENGTHS[step.length], [self.request, *facts])
        questions = map(session.question_from, session.tools.uses[-1:])
        self.question = session.gate.question or next(questions, None)
        if session.tools.apology() or lead.ended or self.question or session.gate.has_refused:
            for use in session.tools.done:
                if session.skills[use.name].effect != "reads" or use.name in step.expected:
                    session.say(session.words_for(use) or "")
        elif not session.said:
            session.chose_silence = True
        if lead.stuck and not session.said:
            raise NoAnswer("The model kept repeating one call. Choose a stronger model.")


def _sized(asked: str, wanted: plan.Length) -> Message:
    """The system prompt asks for one sentence, and stays as it is, so that it stays cached."""
    return said_by("user", asked if wanted == "sentence" else prompt.told(wanted, words=asked))
