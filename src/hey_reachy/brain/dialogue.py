"""One wake's agent, and the three things to do with it: run calls, ask the model, and speak."""

import threading
import uuid
from collections.abc import Callable, Collection, Sequence
from typing import Any

from strands import Agent
from strands.agent import AgentResult
from strands.hooks import AfterToolsEvent, HookProvider
from strands.tools.executors import SequentialToolExecutor
from strands.types.content import ContentBlock, Message
from strands.types.exceptions import MaxTokensReachedException

from hey_reachy.brain.budget import ModelCallBudget, end_turn_silently
from hey_reachy.brain.constrained import Asking, Menu
from hey_reachy.brain.early_speech import EarlySpeech
from hey_reachy.brain.grounding import LAKE_TOOLS, USE_RESULTS, is_grounded, texts_of
from hey_reachy.brain.history import said_by
from hey_reachy.brain.persona import Persona
from hey_reachy.brain.reports import report_of
from hey_reachy.brain.spending import MeteredModel
from hey_reachy.brain.task import Act, ToolCall, Usage
from hey_reachy.brain.tool_log import ToolLog
from hey_reachy.brain.written_calls import written_calls
from hey_reachy.errors import AssistantError
from hey_reachy.events import ToolUse
from hey_reachy.tools.stopping import WAKE_OVER
from hey_reachy.voice.text import clean_reply, first_statement, without_reasoning


class NoAnswer(AssistantError):
    apology = "Sorry, I couldn't find an answer."


class Dialogue:
    """It runs on the wake's event loop."""

    def __init__(
        self,
        model: MeteredModel,
        system_prompt: str,
        shown: Sequence[str],
        persona: Persona,
        budget: ModelCallBudget,
        pondering: HookProvider,
        say: Callable[[str], None],
        on_use: Callable[[ToolUse], None],
    ) -> None:
        """The model may call the `shown` tools, and code all that the persona permits."""
        self.persona = persona
        self._unshown = {**persona.offered, **persona.reflex_only}
        tools = [self._unshown.pop(name) for name in shown]
        self.budget = budget
        self._model = model
        self.tools = ToolLog(on_use)
        self.said: list[str] = []
        self.chose_silence = False
        self.cancel = threading.Event()
        self._say = say
        self._reported = 0
        self._one_round = self._brief = self._needs_emotion = False
        self._early = EarlySpeech(self.say, self._may_speak_early, self._trimmed)
        self._agent = Agent(
            model=model,
            system_prompt=system_prompt,
            tools=list(tools),
            hooks=[budget, pondering, self._early, self.tools],
            tool_executor=SequentialToolExecutor(),
            retry_strategy=None,  # its waits would outlast anyone's patience
            context_manager=False,
            callback_handler=self._early,
        )
        self._agent.hooks.add_callback(AfterToolsEvent, self._after_tools)

    @property
    def usage(self) -> Usage:
        return Usage(
            self.budget.model_calls,
            self._agent.event_loop_metrics.cycle_count,
            self._model.tokens_in,
            self._model.tokens_out,
            round(self.budget.model_seconds * 1000),
        )

    async def run(self, call: ToolCall) -> ToolUse | None:
        """Run a call that code has chosen. None if it failed."""
        self._one_round = True
        if tool := self._unshown.pop(call.name, None):
            self._agent.tool_registry.process_tools([tool])
        # Given a history that ends in tool calls, Strands runs them before any model call.
        self._agent.messages[:] = [said_by("user", "Go on."), _calling([call])]
        before = len(self.tools.uses)
        await self._invoke_agent({})
        return next((use for use in self.tools.uses[before:] if use.ok), None)

    async def perform(self, acts: Sequence[Act], *, quietly: bool = False) -> None:
        for act in self.persona.bound(acts, quietly=quietly):
            if isinstance(act, str):
                self.say(act)
            elif not self.budget.exceeded:
                await self.run(act)
                self.report()

    async def converse(
        self, messages: Sequence[Message], hooks: Sequence[HookProvider], *, needs_emotion: bool
    ) -> None:
        """The model calls tools until it replies, or a hook ends the turn."""
        self._one_round, self._brief, self._needs_emotion = False, False, needs_emotion
        for hook in hooks:
            self._agent.hooks.add_hook(hook)
        await self._invoke(messages, {})

    async def ask(
        self, messages: Sequence[Message], menu: Menu | None = None
    ) -> ToolUse | str | None:
        """One model call. It leads to a tool's use, a delegated option, or one spoken statement."""
        self._one_round, self._brief, self._needs_emotion = True, True, False
        before = len(self.tools.uses)
        asking = Asking(menu or {})
        await self._invoke(messages, {"asking": asking})
        return asking.delegated or next(iter(self.tools.uses[before:]), None)

    def say(self, text: str) -> None:
        if text:
            self.said.append(text)
            self._say(text)

    def report(self, *, but_for: Collection[str] = ()) -> None:
        """Say what the tools have found since the last report."""
        for use in self.tools.uses[self._reported :]:
            self.say("" if use.name in but_for else report_of(use))
        self.skip_report()

    def skip_report(self) -> None:
        self._reported = len(self.tools.uses)

    async def _invoke(self, messages: Sequence[Message], state: dict[str, Any]) -> None:
        self._agent.messages[:] = messages
        was_corrected = False
        while True:
            content = await self._next_reply(state)
            text = "".join(block.get("text", "") for block in content)
            if calls := written_calls(without_reasoning(text)):
                self._agent.messages[-1] = _calling(calls)
            elif self._is_grounded(clean_reply(text), messages):
                break
            elif was_corrected:
                raise NoAnswer("The model gave a number that no sensor result holds.")
            else:
                was_corrected = True
                self._agent.messages.append(said_by("user", USE_RESULTS))
        if self.budget.exceeded or not self._may_speak():
            return
        reasoned = any("reasoningContent" in block for block in content)
        if reply := self._trimmed(clean_reply(text)):
            self.say(self._early.rest_of(reply))
            self.skip_report()
        elif not self._needs_emotion and (reasoned or any(map(str.isalnum, text))):
            raise NoAnswer("The model wrote only reasoning, data or markup, which is never spoken.")

    async def _next_reply(self, state: dict[str, Any]) -> list[ContentBlock]:
        """Of one that the token limit cuts, the whole sentences."""
        try:
            return (await self._invoke_agent(state)).message["content"]
        except MaxTokensReachedException:
            if not (sentences := self._early.whole_sentences()):
                raise
            self._agent.messages[-1] = said_by("assistant", sentences)
            return self._agent.messages[-1]["content"]

    async def _invoke_agent(self, state: dict[str, Any]) -> AgentResult:
        state = state | {WAKE_OVER: self.cancel}
        return await self._agent.invoke_async(cancel_signal=self.cancel, invocation_state=state)

    def _is_grounded(self, reply: str, messages: Sequence[Message]) -> bool:
        if not (self._has_read_sensors() and self._may_speak()):
            return True
        return is_grounded(reply, [*(use.result for use in self.tools.uses), *texts_of(messages)])

    def _has_read_sensors(self) -> bool:
        return any(use.name in LAKE_TOOLS for use in self.tools.uses)

    def _may_speak(self) -> bool:
        """A model's word on a failure is not trusted, nor on a move that it never played."""
        if self._needs_emotion and not self.tools.succeeded("play_emotion"):
            return False
        return self._brief or not self.tools.apology()

    def _may_speak_early(self) -> bool:
        return self._may_speak() and not (self._needs_emotion or self._has_read_sensors())

    def _trimmed(self, prose: str) -> str:
        return first_statement(prose) if self._brief else prose

    def _after_tools(self, event: AfterToolsEvent) -> None:
        results = [
            block["toolResult"] for block in event.message["content"] if "toolResult" in block
        ]
        uses = self.tools.uses[-len(results) :]
        needs_no_reply = uses and all(use.ok and use.name in self.persona.silent for use in uses)
        if self._one_round or needs_no_reply:
            end_turn_silently(event)


def _calling(calls: Sequence[ToolCall]) -> Message:
    return {
        "role": "assistant",
        "content": [
            {"toolUse": {"toolUseId": uuid.uuid4().hex, "name": call.name, "input": call.arguments}}
            for call in calls
        ],
    }
