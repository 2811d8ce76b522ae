"""The hooks that bound one wake, pace it, and show that the model is at work."""

import asyncio
import json
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from strands.hooks import (
    AfterModelCallEvent,
    AfterToolCallEvent,
    AfterToolsEvent,
    BeforeModelCallEvent,
    BeforeToolCallEvent,
    HookProvider,
    HookRegistry,
)

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.events import Stage
from hey_reachy.core.threads import Stopped
from hey_reachy.devices.body.mover import Mover
from hey_reachy.pipeline.queue.request import Request
from hey_reachy.skills.plan import Call, Converse, Lookup, Plan, Say, Step
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.words.amounts import repeats_in
from hey_reachy.words.prompt import told
from hey_reachy.words.wording import plain_words


@dataclass
class ModelCallBudget(HookProvider):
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

    def register_hooks(self, registry: HookRegistry, **_: Any) -> None:
        registry.add_callback(BeforeModelCallEvent, self._before_model)
        registry.add_callback(AfterModelCallEvent, self._after_model)
        registry.add_callback(BeforeToolCallEvent, self._before_tool)

    def _before_model(self, event: BeforeModelCallEvent) -> None:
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

    def _after_model(self, event: AfterModelCallEvent) -> None:
        self.is_waiting = event.stop_response is None
        self.model_seconds += time.monotonic() - self._call_started

    def _before_tool(self, event: BeforeToolCallEvent) -> None:
        self._tool_calls += 1
        if self._tool_calls > self.max_tool_calls:
            self.exceeded = f"MAX_TOOL_CALLS={self.max_tool_calls}"
            event.cancel_tool = True


def end_turn_silently(event: AfterToolsEvent) -> None:
    event.end_turn = [{"text": ""}]


class EndTurnEarly(HookProvider):
    """For native tool calling. It ends a turn that is done, or goes round in circles.

    In doubt it leaves the turn to the model, which costs only time.
    """

    def __init__(self, step: Converse, skills: Mapping[str, Skill]) -> None:
        self.ended = self.stuck = False
        self._wanted = Counter(step.expected)
        self._is_plain = bool(step.expected) and all(
            name in skills and skills[name].needs_no_model_to_report for name in step.expected
        )
        self._clauses = step.clauses
        self._repeats = repeats_in(plain_words(step.prompt))
        self._done: Counter[str] = Counter()
        self._made: Counter[str] = Counter()
        self._failed = self._refused = self._warned = False

    def register_hooks(self, registry: HookRegistry, **_: Any) -> None:
        registry.add_callback(BeforeToolCallEvent, self._before_tool)
        registry.add_callback(AfterToolCallEvent, self._after_tool)
        registry.add_callback(AfterToolsEvent, self._after_tools)

    def _before_tool(self, event: BeforeToolCallEvent) -> None:
        allowed = max(1, self._wanted[event.tool_use["name"]]) if self._is_plain else self._clauses
        allowed *= 1 if self._counts_itself(event) else self._repeats
        if not event.cancel_tool and self._made[_signature(event)] >= allowed:
            event.cancel_tool = told("already_done")
            self._refused = True

    def _after_tool(self, event: AfterToolCallEvent) -> None:
        if event.result["status"] == "success":
            self._made[_signature(event)] += 1
            self._done[event.tool_use["name"]] += self._repeats if self._counts_itself(event) else 1
        elif not event.cancel_message:
            self._failed = True

    def _after_tools(self, event: AfterToolsEvent) -> None:
        failed, refused, self._failed, self._refused = self._failed, self._refused, False, False
        # A count may belong to a whole series, as in "look left and right three times".
        repeats = self._repeats if len(self._wanted) == 1 else 1
        is_done = all(self._done[name] >= count * repeats for name, count in self._wanted.items())
        covered = self._is_plain and is_done and not failed
        # Where words are owed, a model that repeats itself gets one chance to give them.
        self.stuck = refused and self._warned and not covered
        self._warned |= refused
        if covered or self.stuck or (refused and self._is_plain):
            self.ended = True
            end_turn_silently(event)

    def _counts_itself(self, event: BeforeToolCallEvent | AfterToolCallEvent) -> bool:
        """Whether one call holds all the repeats, as `nod(times=2)` does."""
        arguments = event.tool_use["input"]
        if not isinstance(arguments, dict) or self._repeats == 1:
            return False
        return not arguments or str(self._repeats) in map(str, arguments.values())


def _signature(event: BeforeToolCallEvent | AfterToolCallEvent) -> str:
    return json.dumps([event.tool_use["name"], event.tool_use["input"]], sort_keys=True)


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
        self._skills = skills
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
