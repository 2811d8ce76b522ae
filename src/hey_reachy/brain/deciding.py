"""Decides who takes a task: a reflex, the sensor code, the conductor or the model itself."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from strands.hooks import HookProvider

from hey_reachy.brain.budget import OneEmotionOnly
from hey_reachy.brain.conductor import Conductor
from hey_reachy.brain.dialogue import Dialogue, NoAnswer
from hey_reachy.brain.early_end import EndTurnEarly
from hey_reachy.brain.grounding import LAKE_TOOLS, DataGivesNoOrders
from hey_reachy.brain.history import Turn, said_by
from hey_reachy.brain.persona import Persona
from hey_reachy.brain.prompt import with_clock, with_facts
from hey_reachy.brain.reading import IMPOSSIBLE, LOOK, QUERY, SURE, TALK, Reader, Step
from hey_reachy.brain.sensors.asking import SCHEMA, TABLES, Match, SensorQuestions
from hey_reachy.brain.task import Act, Task
from hey_reachy.errors import AssistantError, Unavailable
from hey_reachy.language.meaning import Meaning
from hey_reachy.language.wording import asks_of_a_thing
from hey_reachy.memory.recall import Recall
from hey_reachy.settings import Settings

log = logging.getLogger(__name__)

FAINT = 0.03


@dataclass(frozen=True)
class Decider:
    settings: Settings
    reader: Reader
    meaning: Meaning
    sensors: SensorQuestions
    recall: Recall
    emotions: Sequence[str]

    async def carry_out(
        self, task: Task, past: Sequence[Turn], dialogue: Dialogue, *, is_small: bool
    ) -> None:
        acts: Sequence[Act] = task.calls
        if not acts and self.settings.reflexes:
            acts = self.reader.instinct.acts(task, past)
        if acts:
            await dialogue.perform(acts, quietly=task.is_unasked)
            return
        steps = self.reader.steps(task.words) if task.words else []
        if match := await self._plain_sensor_question(task, steps, past, dialogue, is_small):
            await self.sensors.answer(match, dialogue)
        elif is_small:
            await self._conductor(task, dialogue.persona).conduct(task, steps, past, dialogue)
        else:
            await self._leave_to_model(task, steps, past, dialogue)

    def _conductor(self, task: Task, persona: Persona) -> Conductor:
        return Conductor(
            persona,
            self.reader.instinct.feelings,
            self.meaning,
            self.sensors,
            partial(self._facts_on, task),
            self.emotions,
            always_ask=not self.settings.reflexes,
            end_early=self.settings.end_turn_early,
        )

    def _facts_on(self, task: Task, words: str) -> list[tuple[float, str]]:
        try:
            return [] if task.is_guest else self.recall.relevant(words)
        except Unavailable as error:
            log.warning("The model was told no facts. %s", error)
            return []

    async def _plain_sensor_question(
        self,
        task: Task,
        steps: Sequence[Step],
        past: Sequence[Turn],
        dialogue: Dialogue,
        is_small: bool,
    ) -> Match | None:
        """Like a reflex, it must account for every word."""
        if not (self.settings.reflexes and dialogue.persona.name_for(QUERY)):
            return None
        if len(steps) != 1 or steps[0].condition:
            return None
        odds = self.reader.odds(task.words)
        label, is_local = next(iter(odds)), self.sensors.lake.store.is_local
        may_be = odds[QUERY] >= max(FAINT if is_local else SURE, odds[SCHEMA], odds[TABLES])
        # The classifier has never heard of the user's own sensors. A cloud's catalogue is slow.
        may_be |= is_local and label in (TALK, IMPOSSIBLE, LOOK) and asks_of_a_thing(task.words)
        if not (may_be or self.sensors.goes_on(task.words, past)):
            return None
        try:
            match = await self.sensors.match(task.words, past, dialogue)
        except AssistantError as error:  # it may be no sensor question. If it is, a tool fails too
            log.debug("The sensor catalogue was not read: %s", error)
            return None
        # A small model would make an answer up, so there a likely match is the better guess.
        guess = is_small and match.is_likely and label != LOOK and asks_of_a_thing(task.words)
        guess = guess and not dialogue.persona.finder.has_one_for(task.words)
        return match if match.is_whole or guess else None

    async def _leave_to_model(
        self, task: Task, steps: Sequence[Step], past: Sequence[Turn], dialogue: Dialogue
    ) -> None:
        hooks: list[HookProvider] = []
        early_end = None
        if steps and all(step.label in LAKE_TOOLS and step.is_all for step in steps):
            hooks.append(DataGivesNoOrders())
        if task.one_emotion:
            hooks.append(OneEmotionOnly(and_then_end=self.settings.end_turn_early))
        elif self.settings.end_turn_early:
            hooks.append(early_end := EndTurnEarly(task.words, steps))
        messages = [
            message for number, turn in enumerate(past) for message in turn.messages(number)
        ]
        facts = [] if task.one_emotion else self._facts_on(task, task.words or task.prompt)
        asked = with_facts(with_clock(task.prompt), [fact for _, fact in facts])
        messages.append(said_by("user", asked))
        await dialogue.converse(messages, hooks, needs_emotion=task.one_emotion)
        if dialogue.tools.apology() or (early_end and early_end.ended):
            dialogue.report(but_for=(TABLES, SCHEMA))  # only means to an end
        elif not dialogue.said:
            dialogue.chose_silence = True
        if early_end and early_end.stuck and not dialogue.said:
            raise NoAnswer("The model kept repeating one call. Choose a stronger model.")
