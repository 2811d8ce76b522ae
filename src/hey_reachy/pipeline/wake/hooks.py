"""The hooks that bound one wake, and pace it."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from strands.hooks import AfterModelCallEvent, BeforeModelCallEvent

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.events import Stage
from hey_reachy.core.threads import Stopped
from hey_reachy.pipeline.queue.request import Request
from hey_reachy.skills.plan import Call, Lookup, Plan, Say, Step
from hey_reachy.skills.skill import BUILT_IN, Skill


@dataclass
class ModelCallBudget:
    """Caps model calls, and tool calls too: one model call can ask for any number of them."""

    max_model_calls: int
    max_tool_calls: int
    daily_limit: Callable[[], str | None]
    """Names the limit that today's spending has reached, if it has."""
    exceeded: str | None = None
    """The limit that ended the wake. Strands reports such an end as a normal one."""
    is_out_of_money: bool = False
    is_waiting: bool = False
    """Whether the last model call has yet to end well."""
    model_calls: int = 0
    model_seconds: float = 0.0
    _tool_calls: int = 0
    _call_started: float = 0.0

    def before_model(self, event: BeforeModelCallEvent) -> None:
        self._call_started = time.monotonic()
        if self.model_calls >= self.max_model_calls:
            self.exceeded = self.exceeded or f"MAX_MODEL_CALLS={self.max_model_calls}"
        if limit := self.daily_limit():
            self.exceeded, self.is_out_of_money = limit, True
        if self.exceeded:
            event.cancel = True
        else:
            self.is_waiting = True
            self.model_calls += 1

    def after_model(self, event: AfterModelCallEvent) -> None:
        self.is_waiting = event.stop_response is None
        self.model_seconds += time.monotonic() - self._call_started

    def allows_a_tool_call(self) -> bool:
        self._tool_calls += 1
        if self._tool_calls > self.max_tool_calls:
            self.exceeded = f"MAX_TOOL_CALLS={self.max_tool_calls}"
        return self._tool_calls <= self.max_tool_calls


def hoped_reply(plan: Plan, skills: Mapping[str, Skill]) -> str:
    """To its first step, where that is known before the step is taken. It may block."""
    match plan.steps:
        case (Call() as call, *_) if skill := skills.get(call.tool):
            with suppress(AssistantError, ValueError):  # the call itself meets and reports it
                return hoped.spoken if (hoped := skill.deed_of(call).hoped_for) else ""
    return ""


def may_answer_a_pause(plan: Plan, skills: Mapping[str, Skill], *, is_whole: bool) -> bool:
    """Whether the words are a whole request, and no harm is done if more of them follow.

    "Turn off the lights" may go on "in the kitchen", so a change waits. A pose is absolute, so it
    ends the same when it is begun twice.
    """

    def is_harmless(step: Step) -> bool:
        if isinstance(step, Call) and (skill := skills.get(step.tool)):
            return skill.origin == BUILT_IN and skill.effect in ("reads", "moves")
        return isinstance(step, Lookup) or (is_exact and isinstance(step, Say))

    is_exact = plan.stage == "sentences"
    return (is_exact or is_whole) and all(map(is_harmless, plan.steps))


class Pacing:
    """Holds a wake's deeds and words until the person has finished, and times the wait for them.

    A wake may begin in a pause. If the person goes on, it stops, and their whole request is run.
    """

    def __init__(self, request: Request) -> None:
        self._turn, self._stopwatch = request.turn, request.stopwatch
        self._is_quick = False

    async def follow(self, plan: Plan, skills: Mapping[str, Skill], *, is_model_free: bool) -> None:
        """A model that costs money is not given words that may be withdrawn."""
        self._is_quick = may_answer_a_pause(plan, skills, is_whole=self._turn.seems_whole)
        if not is_model_free:
            await self._wait_for_the_end()
            self._stopwatch.begin(Stage.UNDERSTANDING)

    def may_speak(self) -> bool:
        """The voice's thread asks before each sentence. The first one ends the person's turn."""
        self._stopwatch.begin(Stage.WAITING)
        is_over = self._turn.end() if self._is_quick else self._turn.wait()
        self._stopwatch.stop()
        return is_over

    def before_model(self) -> None:
        self._stopwatch.begin(Stage.MODEL)

    async def before_tool(self, skill: Skill | None) -> None:
        await self._wait_for_the_end()
        self._stopwatch.begin(Stage.TOOLS)
        if skill and skill.effect in ("moves", "shows"):
            self._stopwatch.stop()

    async def _wait_for_the_end(self) -> None:
        if not (self._is_quick or self._turn.is_over):
            self._stopwatch.begin(Stage.WAITING)
            if not await asyncio.to_thread(self._turn.wait):
                raise Stopped
