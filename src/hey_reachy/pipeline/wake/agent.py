"""Builds one wake's agent, and runs the calls that code has chosen through it."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from strands import Agent
from strands.agent import AgentResult
from strands.hooks import (
    AfterModelCallEvent,
    AfterToolsEvent,
    BeforeModelCallEvent,
    BeforeToolCallEvent,
)
from strands.tools.executors import SequentialToolExecutor

from hey_reachy.core.events import ToolUse
from hey_reachy.devices.body.mover import Mover
from hey_reachy.pipeline.models.spending import MeteredModel
from hey_reachy.pipeline.queue.reports import Usage
from hey_reachy.pipeline.toolbox.gate import Asker, Choices, Gate
from hey_reachy.pipeline.wake.history import calling, said_by
from hey_reachy.pipeline.wake.hooks import ModelCallBudget, Pacing
from hey_reachy.pipeline.wake.lead import Lead
from hey_reachy.pipeline.wake.tool_log import ToolLog, make_names_legal
from hey_reachy.skills.built_in import IS_GUEST, PLANNED_CALL, SHOW_PICTURE, WAKE_OVER
from hey_reachy.skills.plan import Ask, Call
from hey_reachy.skills.result import Question
from hey_reachy.skills.skill import Skill


@dataclass(eq=False)
class AgentSession:
    """It runs on the wake's event loop."""

    model: MeteredModel
    system_prompt: str
    skills: Mapping[str, Skill]
    """Code may call all of them, and the model those that it has been shown."""
    budget: ModelCallBudget
    pacing: Pacing
    tools: ToolLog
    body: Mover
    choices: Choices
    asker: Asker
    speak: Callable[[str], None]
    show_picture: Callable[[bytes], None] | None = None
    lead: Lead | None = None
    """Set once a model calls tools itself."""
    chose_silence: bool = False

    def __post_init__(self) -> None:
        self.gate = Gate(self.choices, self.asker, self.skills, self.say)
        self.said: list[str] = []
        self.cancel, self.has_thought = threading.Event(), threading.Event()
        self.agent = Agent(
            model=self.model,
            system_prompt=self.system_prompt,
            hooks=[self._before_model, self._after_model, self._before_tool, self._after_tools],
            tool_executor=SequentialToolExecutor(),
            retry_strategy=None,  # its waits would outlast anyone's patience
            context_manager=False,
            callback_handler=None,
        )
        self.agent.add_hook(make_names_legal)
        self.agent.add_hook(self.tools.after_tool)

    @property
    def usage(self) -> Usage:
        return Usage(
            self.budget.model_calls,
            self.agent.event_loop_metrics.cycle_count,
            self.model.tokens_in,
            self.model.tokens_out,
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
            self.speak(text)

    async def run(self, call: Call) -> ToolUse | None:
        """Run a call that code has chosen. None if it failed, or the gate held it."""
        self.show([call.tool])
        # Given a history that ends in tool calls, Strands runs them before any model call.
        self.agent.messages[:] = [said_by("user", "Go on."), calling([call])]
        before = len(self.tools.uses)
        await self.invoke({PLANNED_CALL: call})
        return next((use for use in self.tools.uses[before:] if use.ok), None)

    async def invoke(self, state: dict[str, Any]) -> AgentResult:
        is_guest = self.asker == Asker.GUEST
        shared = {WAKE_OVER: self.cancel, IS_GUEST: is_guest, SHOW_PICTURE: self.show_picture}
        return await self.agent.invoke_async(
            cancel_signal=self.cancel, invocation_state=state | shared
        )

    def effects(self) -> set[str]:
        """Of the calls that have worked."""
        return {self.skills[use.name].effect for use in self.tools.done}

    def question_from(self, use: ToolUse) -> Ask | None:
        typed = self.tools.typed_result(use)
        return typed.ask if isinstance(typed, Question) else None

    def _before_model(self, event: BeforeModelCallEvent) -> None:
        self.budget.before_model(event)
        self.pacing.before_model()
        self.has_thought = threading.Event()
        self.body.show_thinking(self.has_thought)

    def _after_model(self, event: AfterModelCallEvent) -> None:
        self.has_thought.set()
        self.budget.after_model(event)

    async def _before_tool(self, event: BeforeToolCallEvent) -> None:
        name, given = event.tool_use["name"], event.tool_use["input"]
        arguments = given if isinstance(given, dict) else {"input": given}
        await self.pacing.before_tool(self.skills.get(name))
        if not self.budget.allows_a_tool_call():
            event.cancel_tool = True
        elif self.lead and (objection := self.lead.objection_to(name, arguments)):
            event.cancel_tool = objection
        else:
            await self.gate.hold(event)
        if not event.cancel_tool:
            self.tools.begin(name, arguments)

    def _after_tools(self, event: AfterToolsEvent) -> None:
        has_asked = self.gate.question or any(map(self.question_from, self.tools.uses[-1:]))
        if not self.lead or self.lead.ends_the_turn() or has_asked or self.gate.has_refused:
            event.end_turn = [{"text": ""}]
