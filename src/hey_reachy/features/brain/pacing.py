"""Holds a wake's deeds and words until the person has finished, and times the wait for them.

A wake may begin in a pause. If the person goes on, it is stopped and their whole request is run.
"""

import asyncio
from collections.abc import Mapping
from typing import Any

from strands.hooks import BeforeModelCallEvent, BeforeToolCallEvent, HookProvider, HookRegistry

from hey_reachy.core.deadline import Stopped
from hey_reachy.core.events import Stage
from hey_reachy.features.queue.request import Request
from hey_reachy.skills.plan import Call, Lookup, Plan, Say, Step
from hey_reachy.skills.skill import BUILT_IN, Skill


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
