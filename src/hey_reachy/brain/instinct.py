"""What needs no model at all: reflexes, and the emotion move for a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from hey_reachy.brain.history import Turn
from hey_reachy.brain.task import Act, Task, ToolCall
from hey_reachy.language.errands import Errands
from hey_reachy.language.feelings import Feelings
from hey_reachy.language.moments import spoken_clock
from hey_reachy.language.reflexes import Reflexes, Step, kind_of
from hey_reachy.language.timer_requests import HOW_LONG, WHEN, Errand

NOTHING_TO_REPEAT = "I don't remember what I did last."
NEVER_REPEATED = ("forget", "cancel_timer")  # each would erase one more


@dataclass(frozen=True)
class Instinct:
    reflexes: Reflexes
    feelings: Feelings
    errands: Errands

    def acts(self, task: Task, past: Sequence[Turn]) -> list[Act]:
        """Empty unless they account for the whole task."""
        if task.one_emotion:
            return [ToolCall("play_emotion", {"name": self.feelings.suiting(task.words)})]
        steps = self.reflexes.steps(task.words)
        # "And now right" goes on from "look left". A bare "right" is just a word.
        if not steps and past and past[-1].tools and len(task.words.split()) > 1:
            last = past[-1].tools[-1]
            steps = self.reflexes.steps(task.words, kind_of(last.name, last.input))
        if steps and steps[0].reflex.does == "repeat":
            if not past:
                return [NOTHING_TO_REPEAT]
            return [c for c in past[-1].calls if c.name not in NEVER_REPEATED] or [past[-1].reply]
        return self.acts_of(steps or []) or self.errand_in(task.words, past)

    def errand_in(self, words: str, past: Sequence[Turn] = ()) -> list[Act]:
        errand = self.errands.read(words)
        if not errand and past and past[-1].reply in (HOW_LONG, WHEN):
            errand = self.errands.finish(past[-1].request, past[-1].reply, words)
        if isinstance(errand, Errand):
            return [ToolCall(errand.tool, errand.arguments)]
        return [errand] if errand else []

    def asked_anew(self, task: Task, past: Sequence[Turn]) -> Task:
        """After a sensor question, "again" is that question. Its calls alone would say nothing."""
        if past and any(use.name == "query_iot_data" for use in past[-1].tools):
            steps = [] if task.one_emotion else self.reflexes.steps(task.words)
            if steps and steps[0].reflex.does == "repeat":
                return replace(task, prompt=past[-1].request, words=past[-1].request)
        return task

    def acts_of(self, steps: Sequence[Step]) -> list[Act]:
        acts: list[Act] = []
        for step in steps:
            if step.reflex.reply:  # first, so that it is said while the robot moves
                acts.append(_with_clock(step.reflex.reply))
            if step.reflex.tool:
                acts.append(ToolCall(step.reflex.tool, self.reflexes.arguments(step)))
        return acts


def _with_clock(reply: str) -> str:
    now = datetime.now()
    return reply.replace("{time}", spoken_clock(now)).replace("{date}", f"{now:%A, %B} {now.day}")
