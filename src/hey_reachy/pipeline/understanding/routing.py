"""Turns words, spoken or typed or published, into something to do."""

import math
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from hey_reachy.core.errors import TooLong
from hey_reachy.pipeline.queue.request import Request, Stop, Task
from hey_reachy.pipeline.understanding.doubts import with_doubts
from hey_reachy.pipeline.understanding.planner import Planner
from hey_reachy.pipeline.understanding.situation import Situation
from hey_reachy.skills.plan import Call, Choose, Converse, Plan, Say, Talk
from hey_reachy.wiring.openings import Feelings
from hey_reachy.words.locale import reply
from hey_reachy.words.mishearings import repair_slips
from hey_reachy.words.prompt import MAX_REQUEST_CHARS, fitted, told

PLAIN_LEAD = 2.0  # in log odds, of words that are surely a request over words that are not
Meant = Task | Stop | TooLong | None


def too_long(request: str) -> TooLong | None:
    if len(request.removesuffix("\n")) <= MAX_REQUEST_CHARS:
        return None
    return TooLong(f"The request is refused, as it is over {MAX_REQUEST_CHARS} characters.")


@dataclass(frozen=True)
class Router:
    emotion_prefix: str
    feelings: Feelings
    planner: Callable[[], Planner]

    def heard(self, text: str, rivals: Sequence[tuple[str, float]]) -> tuple[str, Meant]:
        """The words that were likeliest said, by their sound and by their sense."""
        if not rivals:
            return text, self.spoken(text)
        is_plain = self.planner().is_plain
        odds = {e: math.exp(log + PLAIN_LEAD * is_plain(e)) for e, log in ((text, 0), *rivals)}
        best, *others = sorted(odds, key=lambda each: -odds[each])
        shares = tuple((each, odds[each] / sum(odds.values())) for each in others)
        action = self.spoken(best)
        return best, replace(action, rivals=shares) if isinstance(action, Task) else action

    def typed(self, text: str, profile: str | None = None) -> Request:
        """As if it were spoken. `profile` is for this request alone."""
        action = self.spoken(text)
        if isinstance(action, Task):
            action = replace(action, profile=profile)
        return Request("text", text.strip(), action)

    def spoken(self, text: str) -> Meant:
        if refusal := too_long(text):
            return refusal
        if not text.strip():
            return None
        if stop := self.planner().sentences.stop_in(text):
            tool = stop.reflex.tool
            return Stop(Task(text, steps=(Call(tool),), is_unasked=True) if tool else None)
        prefix = r"\W+".join(map(re.escape, self.emotion_prefix.split()))
        if prefixed := re.match(rf"\s*{prefix}(?!\w)[\s,.:;!-]*", text, flags=re.IGNORECASE):
            return self.emotion(text[prefixed.end() :])
        return Task(text.strip(), repair_slips(text.strip()))

    def emotion(self, sentence: str) -> Task:
        """The one path of the spoken prefix and an MQTT `message`."""
        if sentence := sentence.strip():
            asked = told("emotion", sentence=fitted(sentence, MAX_REQUEST_CHARS))
            move = Call(
                "play_emotion", {"name": self.feelings.move_for(sentence[:MAX_REQUEST_CHARS])}
            )
            return Task(asked, sentence[:MAX_REQUEST_CHARS], (move,), only=move.tool)
        any_move = Call("play_emotion", {"name": random.choice(self.feelings.names or [""])})
        return Task("Play an emotion.", steps=(any_move,))


def plan_for(task: Task, situation: Situation, planner: Planner) -> Plan:
    if task.only and not situation.name_for(task.only):
        return Plan("given", (Say(reply("switched_off")),))
    maker = planner.maker(situation)
    if task.only and planner.always_asks_model:
        if situation.model_is_large:
            return Plan("model", (Converse(task.prompt, only=task.only),))
        return Plan("model", (Choose((task.only,), task.words, lambda _: maker.bound(task.steps)),))
    if task.steps:
        return Plan("given", maker.bound(task.steps, quietly=task.is_unasked))
    if task.words:
        plan = planner.plan(task.words, situation, task.prompt)
        rivals = ((planner.plan(words, situation), share) for words, share in task.rivals)
        return with_doubts(plan, rivals, situation.skills)
    step = Converse(task.prompt) if situation.model_is_large else Talk(task.prompt)
    return Plan("model", (step,))
