"""A hook for native tool calling. It ends a turn that is done, or goes round in circles."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from strands.hooks import (
    AfterToolCallEvent,
    AfterToolsEvent,
    BeforeToolCallEvent,
    HookProvider,
    HookRegistry,
)

from hey_reachy.pipeline.wake.hooks import end_turn_silently
from hey_reachy.skills.plan import Converse
from hey_reachy.skills.skill import Skill
from hey_reachy.words.amounts import repeats_in
from hey_reachy.words.prompt import told
from hey_reachy.words.wording import plain_words


class EndTurnEarly(HookProvider):
    """In doubt it leaves the turn to the model, which costs only time."""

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
