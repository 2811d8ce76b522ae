"""Holds each tool call of one wake's agent at the gate, whoever wrote the call."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

from strands.hooks import AfterToolCallEvent, BeforeToolCallEvent, HookProvider, HookRegistry
from strands.tools.tools import PythonAgentTool
from strands.types.tools import ToolUse

from hey_reachy.pipeline.toolbox.gate import Gate, Refusal, Run
from hey_reachy.skills.built_in import PLANNED_CALL
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.plan import Ask, Call, Converse
from hey_reachy.skills.result import Result
from hey_reachy.skills.skill import Skill
from hey_reachy.words.prompt import told

log = logging.getLogger(__name__)


class GateHook(HookProvider):
    """It runs on the wake's event loop."""

    def __init__(self, gate: Gate, skills: Mapping[str, Skill], say: Callable[[str], None]) -> None:
        self.gate = gate
        self.leads: Converse | None = None
        """Set while a model calls tools itself. It holds what the user's words rule out."""
        self.question: Ask | None = None
        self.has_refused = self.has_held_back = self.is_task_done = False
        self.note = ""
        self._skills = skills
        self._say = say
        self._has_read = False

    def register_hooks(self, registry: HookRegistry, **_: Any) -> None:
        registry.add_callback(BeforeToolCallEvent, self._before_tool)
        registry.add_callback(AfterToolCallEvent, self._after_tool)

    def may_ask_about(self, tool: str) -> bool:
        """Or a guest could leave a question open, for someone in the room to say yes to."""
        if refusal := (skill := self._skills.get(tool)) and self.gate.refusal(skill):
            self._refuse(tool, refusal)
        return not refusal

    async def _before_tool(self, event: BeforeToolCallEvent) -> None:
        name, given = event.tool_use["name"], event.tool_use["input"]
        if event.cancel_tool or not (skill := self._skills.get(name)):
            return  # the agent holds no other tools, so it reports an unknown one
        if self._is_unasked(skill):
            event.cancel_tool, self.has_held_back = told("not_asked"), True
            return
        arguments, deed = given if isinstance(given, dict) else {}, Deed()
        call = event.invocation_state.get(PLANNED_CALL) or Call(name, arguments)
        if skill.workings.reach and not self.gate.refusal(skill):
            try:
                call = skill.with_values(call)
                deed = await asyncio.to_thread(skill.deed_of, call)
            except Exception as error:  # it is reported as the tool's own failure
                event.selected_tool = _in_place_of(skill, partial(_raise, error))
                return
        is_doubtful = bool(self.leads and name in self.leads.doubtful)
        verdict = self.gate.judge(skill, call, deed, is_doubtful=is_doubtful)
        event.cancel_tool = not isinstance(verdict, Run)
        match verdict:
            case Run():
                self.note = verdict.note or self.note
                if deed.carry_out:
                    event.selected_tool = _in_place_of(skill, deed.carry_out)
            case Refusal():
                self._refuse(name, verdict)
            case Ask() if first := self.question:
                self.question = replace(first, waiting=(*first.waiting, verdict.call))
            case Ask():
                self.question = verdict

    def _is_unasked(self, skill: Skill) -> bool:
        if not (step := self.leads):
            return False
        # After a question, only a result's text could have told the model to act.
        is_prompted = skill.effect != "reads" and self._has_read and not step.is_order
        return self.is_task_done or is_prompted or skill.name in step.forbidden

    def _after_tool(self, event: AfterToolCallEvent) -> None:
        name = event.tool_use["name"]
        if self.leads and event.result["status"] == "success":
            self._has_read |= self._skills[name].effect == "reads"
            self.is_task_done |= name == self.leads.only

    def _refuse(self, tool: str, refusal: Refusal) -> None:
        log.info("The broker may not call %s. If you trust it, set MQTT_TRUSTED=1.", tool)
        if not self.has_refused:
            self._say(refusal.words)
        self.has_refused = True


def _in_place_of(skill: Skill, carry_out: Callable[[], Result]) -> PythonAgentTool:
    def run(use: ToolUse, /, **_: Any) -> Any:
        return carry_out().for_strands() | {"toolUseId": use["toolUseId"]}

    return PythonAgentTool(skill.name, skill.tool.tool_spec, run)


def _raise(error: Exception) -> NoReturn:
    raise error
