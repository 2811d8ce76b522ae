"""A hook for native tool calling. It keeps a large model to what the user's words allow."""

from collections.abc import Mapping
from typing import Any

from strands.hooks import (
    AfterToolCallEvent,
    AfterToolsEvent,
    BeforeToolCallEvent,
    HookProvider,
    HookRegistry,
)

from hey_reachy.features.brain.budget import end_turn_silently
from hey_reachy.language.prompt import told
from hey_reachy.skills.plan import Ask, Converse
from hey_reachy.skills.skill import Skill
from hey_reachy.understanding.questions import confirmation


class Permission(HookProvider):
    def __init__(self, step: Converse, skills: Mapping[str, Skill], *, ends_early: bool) -> None:
        self.question: Ask | None = None
        self.has_refused = False
        self._step = step
        self._skills = skills
        self._ends_early = ends_early
        self._has_read = self._is_done = False

    def register_hooks(self, registry: HookRegistry, **_: Any) -> None:
        registry.add_callback(BeforeToolCallEvent, self._before_tool)
        registry.add_callback(AfterToolCallEvent, self._after_tool)
        registry.add_callback(AfterToolsEvent, self._after_tools)

    def _before_tool(self, event: BeforeToolCallEvent) -> None:
        name, given, step = event.tool_use["name"], event.tool_use["input"], self._step
        skill = self._skills.get(name)
        acts = skill is not None and skill.effect != "reads"
        # After a question, only a result's text could have told it to act.
        is_unasked = name in step.forbidden or (acts and self._has_read and not step.is_order)
        if self._is_done or self.question or is_unasked:
            event.cancel_tool, self.has_refused = told("not_asked"), True
        elif skill and (name in step.doubtful or skill.traits.confirm):
            self.question = confirmation(skill, given if isinstance(given, dict) else {})
            event.cancel_tool = True

    def _after_tool(self, event: AfterToolCallEvent) -> None:
        name = event.tool_use["name"]
        if event.result["status"] == "success":
            self._has_read |= name in self._skills and self._skills[name].effect == "reads"
            self._is_done |= name == self._step.only

    def _after_tools(self, event: AfterToolsEvent) -> None:
        if self.question or (self._is_done and (self.has_refused or self._ends_early)):
            end_turn_silently(event)
