"""Builds one wake's agent, and does the things with it: run a call, ask the model, and speak."""

import json
import threading
import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from strands import Agent
from strands.agent import AgentResult
from strands.hooks import AfterToolsEvent, HookProvider
from strands.tools.executors import SequentialToolExecutor
from strands.types.content import ContentBlock, Message
from strands.types.exceptions import MaxTokensReachedException

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.events import ToolUse
from hey_reachy.core.redaction import without_secrets
from hey_reachy.pipeline.models.spending import MeteredModel
from hey_reachy.pipeline.queue.reports import Usage
from hey_reachy.pipeline.toolbox.gate import Asker, Gate
from hey_reachy.pipeline.toolbox.gate_hook import GateHook
from hey_reachy.pipeline.wake.history import said_by
from hey_reachy.pipeline.wake.hooks import ModelCallBudget, ThinkingMotion, end_turn_silently
from hey_reachy.pipeline.wake.replies import (
    SENTENCE,
    STORY,
    EarlySpeech,
    admits_it_cannot,
    honest_part,
    is_grounded,
    written_calls,
)
from hey_reachy.pipeline.wake.small_models import SCHEMA, TOKENS
from hey_reachy.pipeline.wake.tool_log import ToolLog
from hey_reachy.skills.built_in import IS_GUEST, PLANNED_CALL, SHOW_PICTURE, WAKE_OVER
from hey_reachy.skills.plan import Call, Converse
from hey_reachy.skills.result import Question
from hey_reachy.skills.skill import Skill
from hey_reachy.words.locale import reply
from hey_reachy.words.prompt import told
from hey_reachy.words.prose import clean_reply, first_statement, without_reasoning


class NoAnswer(AssistantError):
    apology = "Sorry, I couldn't find an answer."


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
        show_picture: Callable[[bytes], None] | None,
    ) -> None:
        """Code may call all the `skills`, and the model those that it has been shown."""
        self.skills = skills
        self.budget = budget
        self.thinking_motion = thinking_motion
        self.tools = ToolLog(on_use)
        self.gate = GateHook(gate, skills, self.say)
        self.said: list[str] = []
        self.chose_silence = False
        self.length = SENTENCE
        """Of the next reply that the model writes."""
        self.is_telling = threading.Event()
        """Set once a story begins. The voice's thread reads it, after the agent has gone."""
        self.cancel = threading.Event()
        self._model = model
        self._say = say
        is_guest = gate.asker == Asker.GUEST
        self._state = {WAKE_OVER: self.cancel, IS_GUEST: is_guest, SHOW_PICTURE: show_picture}
        self._ends_early = True
        self._early = EarlySpeech(
            self.say, self._may_speak_early, self._trimmed, lambda: self.length
        )
        self._agent = Agent(
            model=model,
            system_prompt=system_prompt,
            hooks=[budget, thinking_motion, pacing, self.gate, self._early, self.tools],
            tool_executor=SequentialToolExecutor(),
            retry_strategy=None,  # its waits would outlast anyone's patience
            context_manager=False,
            callback_handler=self._early,
        )
        self._agent.hooks.add_callback(AfterToolsEvent, self._after_tools)

    @property
    def _leads(self) -> Converse | None:
        return self.gate.leads

    @property
    def usage(self) -> Usage:
        return Usage(
            self.budget.model_calls,
            self._agent.event_loop_metrics.cycle_count,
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
            return without_secrets(typed.spoken)
        return self.skills[use.name].words_for(use.result)

    def show(self, names: Sequence[str]) -> None:
        new = [self.skills[name].tool for name in names if name not in self._agent.tool_names]
        self._agent.tool_registry.process_tools(list(new))

    def say(self, text: str) -> None:
        if text:
            self.said.append(text)
            self._say(text)

    async def run(self, call: Call) -> ToolUse | None:
        """Run a call that code has chosen. None if it failed, or the gate held it."""
        self.show([call.tool])
        # Given a history that ends in tool calls, Strands runs them before any model call.
        self._agent.messages[:] = [said_by("user", "Go on."), _calling([call])]
        before = len(self.tools.uses)
        await self._invoke({PLANNED_CALL: call})
        return next((use for use in self.tools.uses[before:] if use.ok), None)

    async def ask(self, question: str, properties: dict[str, Any]) -> dict[str, Any]:
        """One model call, whose answer has these properties. Empty once the budget is spent."""
        schema = {"type": "object", "properties": properties, "required": list(properties)}
        self._agent.messages[:] = [said_by("user", question)]
        result = await self._invoke({SCHEMA: schema | {"additionalProperties": False}})
        try:
            return {} if self.budget.exceeded else dict(json.loads(without_reasoning(str(result))))
        except (ValueError, TypeError) as error:
            raise NoAnswer("The model's server did not keep it to the schema.") from error

    async def talk(self, messages: Sequence[Message]) -> None:
        """One spoken statement, with no tool."""
        await self._reply_to(messages, [])

    async def converse(
        self,
        messages: Sequence[Message],
        hooks: Sequence[HookProvider],
        step: Converse,
        sources: Sequence[str],
        *,
        ends_early: bool,
    ) -> None:
        """The model calls tools until it replies, or a hook ends the turn."""
        self.gate.leads, self._ends_early = step, ends_early
        for hook in hooks:
            self._agent.hooks.add_hook(hook)
        await self._reply_to(messages, sources)

    async def _reply_to(self, messages: Sequence[Message], sources: Sequence[str]) -> None:
        """Beside this request's results, only `sources` may supply a reading's numbers."""
        self._agent.messages[:] = messages
        if self.length == STORY:
            self.is_telling.set()
        was_corrected = False
        while True:
            content = await self._next_reply()
            text = "".join(block.get("text", "") for block in content)
            known = [*sources, *(use.result for use in self.tools.uses)]
            if self._leads and (calls := written_calls(without_reasoning(text))):
                self._agent.messages[-1] = _calling(calls)
            elif not (self._has_read() and self._may_speak()) or is_grounded(
                clean_reply(text, self.length.most_chars), known
            ):
                break
            elif was_corrected:
                raise NoAnswer("The model gave a number that no result of this request holds.")
            else:
                was_corrected = True
                self._agent.messages.append(said_by("user", told("use_results")))
        if self.budget.exceeded or not self._may_speak():
            return
        reasoned = any("reasoningContent" in block for block in content)
        if prose := clean_reply(text, self.length.most_chars):
            self.say(self._early.rest_of(self._trimmed(prose) or self._in_place_of_a_lie()))
        elif not (self._leads and self._leads.only) and (reasoned or any(map(str.isalnum, text))):
            raise NoAnswer("The model wrote only reasoning, data or markup, which is never spoken.")

    async def _next_reply(self) -> list[ContentBlock]:
        """Of one that the token limit cuts, the whole sentences."""
        try:
            return (await self._invoke({TOKENS: self.length.most_tokens})).message["content"]
        except MaxTokensReachedException:
            if not (sentences := self._early.whole_sentences()):
                raise
            self._agent.messages[-1] = said_by("assistant", sentences)
            return self._agent.messages[-1]["content"]

    async def _invoke(self, state: dict[str, Any]) -> AgentResult:
        return await self._agent.invoke_async(
            cancel_signal=self.cancel, invocation_state=state | self._state
        )

    def _effects(self) -> set[str]:
        return {self.skills[use.name].effect for use in self.tools.uses if use.ok}

    def _has_read(self) -> bool:
        """The numbers in a picture are in no result, so they cannot be checked."""
        has_seen = any(use.kind == "picture" for use in self.tools.uses)
        return "reads" in self._effects() and not has_seen

    def _owes_a_tool(self) -> str:
        return self._leads.unless_a_tool_ran if self._leads and not self._effects() else ""

    def _may_speak(self) -> bool:
        """A model's word on a failure is not trusted, nor on a move that it never played."""
        if not self._leads:
            return True
        only = self._leads.only
        return not self.tools.apology() and (not only or bool(self.tools.succeeded(only)))

    def _may_speak_early(self) -> bool:
        is_held = self._has_read() or self._owes_a_tool() or (self._leads and self._leads.only)
        return self._may_speak() and not is_held

    def _trimmed(self, prose: str) -> str:
        if self._owes_a_tool() and not admits_it_cannot(prose):
            return ""
        is_fiction = self.length == STORY  # whose people may say anything
        prose = honest_part(prose, has_acted=is_fiction or bool(self._effects() - {"reads"}))
        return prose if self._leads or self.length != SENTENCE else first_statement(prose)

    def _in_place_of_a_lie(self) -> str:
        return self._owes_a_tool() or reply("cannot")

    def _after_tools(self, event: AfterToolsEvent) -> None:
        results = [block for block in event.message["content"] if "toolResult" in block]
        uses = self.tools.uses[-len(results) :]
        is_silent = uses and all(use.ok and self.skills[use.name].traits.is_silent for use in uses)
        has_asked = any(isinstance(self.tools.typed_result(use), Question) for use in uses[-1:])
        gate = self.gate
        is_over = gate.is_task_done and (gate.has_held_back or self._ends_early)
        if (
            is_silent
            or has_asked
            or gate.question
            or gate.has_refused
            or is_over
            or not self._leads
        ):
            end_turn_silently(event)


def _calling(calls: Sequence[Call]) -> Message:
    return {
        "role": "assistant",
        "content": [
            {"toolUse": {"toolUseId": uuid.uuid4().hex, "name": call.tool, "input": call.arguments}}
            for call in calls
        ],
    }
