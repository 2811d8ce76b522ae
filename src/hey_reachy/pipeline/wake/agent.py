"""Builds one wake's agent, and runs the calls that code has chosen through it."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from strands import Agent
from strands.agent import AgentResult
from strands.hooks import AfterToolsEvent, HookProvider
from strands.tools.executors import SequentialToolExecutor

from hey_reachy.core.events import ToolUse
from hey_reachy.pipeline.models.spending import MeteredModel
from hey_reachy.pipeline.queue.reports import Usage
from hey_reachy.pipeline.toolbox.gate import Asker, Gate
from hey_reachy.pipeline.toolbox.gate_hook import GateHook
from hey_reachy.pipeline.wake.history import calling, said_by
from hey_reachy.pipeline.wake.hooks import ModelCallBudget, ThinkingMotion, end_turn_silently
from hey_reachy.pipeline.wake.tool_log import ToolLog
from hey_reachy.skills.built_in import IS_GUEST, PLANNED_CALL, SHOW_PICTURE, WAKE_OVER
from hey_reachy.skills.plan import Ask, Call
from hey_reachy.skills.result import Question
from hey_reachy.skills.skill import Skill


class AgentSession:
    """It runs on the wake's event loop."""

    def __init__(
        self,
        model: MeteredModel,
        system_prompt: str,
        skills: Mapping[str, Skill],
        budget: ModelCallBudget,
        thinking_motion: ThinkingMotion,
        pacing: HookProvider,
        say: Callable[[str], None],
        on_use: Callable[[ToolUse], object],
        gate: Gate,
        *,
        without_secrets: Callable[[str], str],
        show_picture: Callable[[bytes], None] | None,
    ) -> None:
        """Code may call all the `skills`, and the model those that it has been shown."""
        self.skills = skills
        self.budget = budget
        self.thinking_motion = thinking_motion
        self.tools = ToolLog(on_use, without_secrets)
        self.gate = GateHook(gate, skills, self.say)
        self.said: list[str] = []
        self.chose_silence = False
        self.ends_early = True
        self.cancel = threading.Event()
        self._model = model
        self._say = say
        is_guest = gate.asker == Asker.GUEST
        self._state = {WAKE_OVER: self.cancel, IS_GUEST: is_guest, SHOW_PICTURE: show_picture}
        self.agent = Agent(
            model=model,
            system_prompt=system_prompt,
            hooks=[budget, thinking_motion, pacing, self.gate, self.tools],
            tool_executor=SequentialToolExecutor(),
            retry_strategy=None,  # its waits would outlast anyone's patience
            context_manager=False,
            callback_handler=None,
        )
        self.agent.hooks.add_callback(AfterToolsEvent, self._after_tools)

    @property
    def usage(self) -> Usage:
        return Usage(
            self.budget.model_calls,
            self.agent.event_loop_metrics.cycle_count,
            self._model.tokens_in,
            self._model.tokens_out,
            round(self.budget.model_seconds * 1000),
        )

    @property
    def is_untouched(self) -> bool:
        """Whether it waits for the model, and has done and said nothing yet."""
        return self.budget.is_waiting and not (self.said or self.tools.uses)

    def words_for(self, use: ToolUse) -> str | None:
        """None for a result that only a model can put into words."""
        if typed := self.tools.typed_result(use):
            return self.tools.without_secrets(typed.spoken)
        return self.skills[use.name].words_for(use.result)

    def show(self, names: Sequence[str]) -> None:
        new = [self.skills[name].tool for name in names if name not in self.agent.tool_names]
        self.agent.tool_registry.process_tools(list(new))

    def say(self, text: str) -> None:
        if text:
            self.said.append(text)
            self._say(text)

    async def run(self, call: Call) -> ToolUse | None:
        """Run a call that code has chosen. None if it failed, or the gate held it."""
        self.show([call.tool])
        # Given a history that ends in tool calls, Strands runs them before any model call.
        self.agent.messages[:] = [said_by("user", "Go on."), calling([call])]
        before = len(self.tools.uses)
        await self.invoke({PLANNED_CALL: call})
        return next((use for use in self.tools.uses[before:] if use.ok), None)

    async def invoke(self, state: dict[str, Any]) -> AgentResult:
        return await self.agent.invoke_async(
            cancel_signal=self.cancel, invocation_state=state | self._state
        )

    def effects(self) -> set[str]:
        """Of the calls that have worked."""
        return {self.skills[use.name].effect for use in self.tools.done}

    def question_from(self, use: ToolUse) -> Ask | None:
        typed = self.tools.typed_result(use)
        return typed.ask if isinstance(typed, Question) else None

    def _after_tools(self, event: AfterToolsEvent) -> None:
        results = [block for block in event.message["content"] if "toolResult" in block]
        uses = self.tools.uses[-len(results) :]
        is_silent = uses and all(use.ok and self.skills[use.name].traits.is_silent for use in uses)
        gate = self.gate
        has_asked = gate.question or any(map(self.question_from, uses[-1:]))
        is_over = gate.is_task_done and (gate.has_held_back or self.ends_early)
        if is_silent or has_asked or gate.has_refused or is_over or not gate.leads:
            end_turn_silently(event)
