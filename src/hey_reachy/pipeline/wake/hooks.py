"""The hooks that bound one wake, pace it, and show that the model is at work."""

import asyncio
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

from strands.hooks import (
    AfterModelCallEvent,
    AfterToolsEvent,
    BeforeModelCallEvent,
    BeforeToolCallEvent,
    HookProvider,
    HookRegistry,
)

from hey_reachy.core.events import Stage
from hey_reachy.core.threads import Stopped
from hey_reachy.devices.body.mover import Mover
from hey_reachy.pipeline.queue.request import Request
from hey_reachy.skills.plan import Call, Lookup, Plan, Say, Step
from hey_reachy.skills.skill import BUILT_IN, Skill


class ModelCallBudget(HookProvider):
    """Caps model calls, and tool calls too: one model call can ask for any number of them."""

    def __init__(
        self, max_model_calls: int, max_tool_calls: int, daily_limit: Callable[[], str | None]
    ) -> None:
        """`daily_limit` names the limit that today's spending has reached, if it has."""
        self._daily_limit = daily_limit
        self.is_out_of_money = False
        self._max_model_calls = max_model_calls
        self._max_tool_calls = max_tool_calls
        self._tool_calls = 0
        self._call_started = 0.0
        self.model_calls = 0
        self.is_waiting = False
        """Whether the last model call has yet to end well."""
        self.model_seconds = 0.0
        self.exceeded: str | None = None
        """The limit that ended the wake. Strands reports such an end as a normal one."""

    def register_hooks(self, registry: HookRegistry, **_: Any) -> None:
        registry.add_callback(BeforeModelCallEvent, self._before_model)
        registry.add_callback(AfterModelCallEvent, self._after_model)
        registry.add_callback(BeforeToolCallEvent, self._before_tool)

    def _before_model(self, event: BeforeModelCallEvent) -> None:
        self._call_started = time.monotonic()
        if self.model_calls >= self._max_model_calls:
            self.exceeded = self.exceeded or f"MAX_MODEL_CALLS={self._max_model_calls}"
        if limit := self._daily_limit():
            self.exceeded, self.is_out_of_money = limit, True
        if self.exceeded:
            event.cancel = True
        else:
            self.is_waiting = True
            self.model_calls += 1

    def _after_model(self, event: AfterModelCallEvent) -> None:
        self.is_waiting = event.stop_response is None
        self.model_seconds += time.monotonic() - self._call_started

    def _before_tool(self, event: BeforeToolCallEvent) -> None:
        self._tool_calls += 1
        if self._tool_calls > self._max_tool_calls:
            self.exceeded = f"MAX_TOOL_CALLS={self._max_tool_calls}"
            event.cancel_tool = True


def end_turn_silently(event: AfterToolsEvent) -> None:
    event.end_turn = [{"text": ""}]


def may_answer_a_pause(plan: Plan, skills: Mapping[str, Skill]) -> bool:
    """Whether the words are a whole request, and no harm is done if more of them follow.

    "Turn off the lights" may go on "in the kitchen", so a change waits. A pose is absolute, so it
    ends the same when it is begun twice.
    """

    def is_harmless(step: Step) -> bool:
        if isinstance(step, Call) and (skill := skills.get(step.tool)):
            return skill.origin == BUILT_IN and skill.effect in ("reads", "moves")
        return isinstance(step, Say | Lookup)

    return plan.stage == "sentences" and all(map(is_harmless, plan.steps))


class Pacing(HookProvider):
    """Holds a wake's deeds and words until the person has finished, and times the wait for them.

    A wake may begin in a pause. If the person goes on, it stops, and their whole request is run.
    """

    def __init__(self, request: Request) -> None:
        self._turn, self._stopwatch = request.turn, request.stopwatch
        self._skills: Mapping[str, Skill] = {}
        self._is_quick = False

    def register_hooks(self, registry: HookRegistry, **_: Any) -> None:
        registry.add_callback(BeforeModelCallEvent, lambda _: self._stopwatch.begin(Stage.MODEL))
        registry.add_callback(BeforeToolCallEvent, self._before_tool)

    async def follow(self, plan: Plan, skills: Mapping[str, Skill], *, is_model_free: bool) -> None:
        """A model that costs money is not given words that may be withdrawn."""
        self._skills, self._is_quick = skills, may_answer_a_pause(plan, skills)
        if not is_model_free:
            await self._wait_for_the_end()
            self._stopwatch.begin(Stage.UNDERSTANDING)

    def may_speak(self) -> bool:
        """The voice's thread asks before each sentence. The first one ends the person's turn."""
        self._stopwatch.begin(Stage.WAITING)
        is_over = self._turn.end() if self._is_quick else self._turn.wait()
        self._stopwatch.stop()
        return is_over

    async def _before_tool(self, event: BeforeToolCallEvent) -> None:
        await self._wait_for_the_end()
        self._stopwatch.begin(Stage.TOOLS)
        skill = self._skills.get(event.tool_use["name"])
        if skill and skill.effect in ("moves", "shows") and not event.cancel_tool:
            self._stopwatch.stop()

    async def _wait_for_the_end(self) -> None:
        if not (self._is_quick or self._turn.is_over):
            self._stopwatch.begin(Stage.WAITING)
            if not await asyncio.to_thread(self._turn.wait):
                raise Stopped


class ThinkingMotion(HookProvider):
    def __init__(self, body: Mover) -> None:
        self._body = body
        self._over = threading.Event()

    def register_hooks(self, registry: HookRegistry, **_: Any) -> None:
        registry.add_callback(BeforeModelCallEvent, self._begin)
        registry.add_callback(AfterModelCallEvent, lambda _: self.end())

    def end(self) -> None:
        self._over.set()

    def _begin(self, event: BeforeModelCallEvent) -> None:
        self._over = threading.Event()
        self._body.show_thinking(self._over)
