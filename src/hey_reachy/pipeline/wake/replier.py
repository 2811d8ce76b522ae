"""Gets a reply from the model, vets it, and says what may be said of it."""

import json
import threading
from collections.abc import Sequence

from strands.types.content import ContentBlock, Message
from strands.types.exceptions import MaxTokensReachedException

from hey_reachy.core.errors import AssistantError
from hey_reachy.pipeline.wake import replies
from hey_reachy.pipeline.wake.agent import AgentSession
from hey_reachy.pipeline.wake.history import calling, said_by
from hey_reachy.pipeline.wake.replies import SENTENCE, STORY, EarlySpeech, Length
from hey_reachy.pipeline.wake.small_models import SCHEMA, TOKENS
from hey_reachy.words.locale import reply
from hey_reachy.words.prompt import told
from hey_reachy.words.prose import clean_reply, first_statement, without_reasoning


class NoAnswer(AssistantError):
    apology = "Sorry, I couldn't find an answer."


class Replier:
    """It runs on the wake's event loop."""

    def __init__(self, session: AgentSession) -> None:
        self.is_telling = threading.Event()
        """Set once a story begins. The voice's thread reads it, after the agent has gone."""
        self._session, self._agent, self._tools = session, session.agent, session.tools
        self._agent.callback_handler = self._early = EarlySpeech(session.say, self._early_part)
        self._agent.add_hook(self._early.begin)
        self._agent.add_hook(self._early.pause)

    async def choose(self, question: str, tools: Sequence[str]) -> str:
        """One model call, whose answer is bound to a schema."""
        properties = {"tool": {"type": "string", "enum": list(tools)}}
        schema = {"type": "object", "properties": properties, "required": ["tool"]}
        self._agent.messages[:] = [said_by("user", question)]
        result = await self._session.invoke({SCHEMA: schema | {"additionalProperties": False}})
        if self._session.budget.exceeded:
            raise NoAnswer("The budget was spent before the model chose a tool.")
        try:
            chosen = dict(json.loads(without_reasoning(str(result)))).get("tool")
        except (ValueError, TypeError) as error:
            raise NoAnswer("The model's server did not keep it to the schema.") from error
        if chosen not in tools:
            raise NoAnswer("The model chose a tool that it was not offered.")
        return str(chosen)

    async def reply_to(
        self, messages: Sequence[Message], length: Length = SENTENCE, sources: Sequence[str] = ()
    ) -> None:
        """A model that leads calls tools until it replies, or a hook ends the turn.

        Beside this request's results, only `sources` may supply a reading's numbers.
        """
        self._agent.messages[:], self._early.length = messages, length
        if length == STORY:
            self.is_telling.set()
        leads, was_corrected = self._session.lead, False
        while True:
            content = await self._next_reply()
            text = "".join(block.get("text", "") for block in content)
            prose = clean_reply(text, length.most_chars)
            known = [*sources, *(use.result for use in self._tools.uses)]
            if leads and (calls := replies.written_calls(without_reasoning(text))):
                self._agent.messages[-1] = calling(calls)
            elif not (self._has_read() and self._may_speak()) or replies.is_grounded(prose, known):
                break
            elif was_corrected:
                raise NoAnswer("The model gave a number that no result of this request holds.")
            else:
                was_corrected = True
                self._agent.messages.append(said_by("user", told("use_results")))
        if self._session.budget.exceeded or not self._may_speak():
            return
        reasoned = any("reasoningContent" in block for block in content)
        if prose:
            in_place_of_a_lie = self._owes_a_tool() or reply("cannot")
            self._session.say(self._early.rest_of(self._trimmed(prose) or in_place_of_a_lie))
        elif not self._only_tool() and (reasoned or any(map(str.isalnum, text))):
            raise NoAnswer("The model wrote only reasoning, data or markup, which is never spoken.")

    async def _next_reply(self) -> list[ContentBlock]:
        """Of one that the token limit cuts, the whole sentences."""
        try:
            result = await self._session.invoke({TOKENS: self._early.length.most_tokens})
            return result.message["content"]
        except MaxTokensReachedException:
            if not (sentences := self._early.whole_sentences()):
                raise
            self._agent.messages[-1] = said_by("assistant", sentences)
            return self._agent.messages[-1]["content"]

    def _has_read(self) -> bool:
        """The numbers in a picture are in no result, so they cannot be checked."""
        has_seen = any(use.kind == "picture" for use in self._tools.uses)
        return "reads" in self._session.effects() and not has_seen

    def _only_tool(self) -> str:
        return lead.step.only if (lead := self._session.lead) else ""

    def _owes_a_tool(self) -> str:
        lead = self._session.lead
        return lead.step.unless_a_tool_ran if lead and not self._tools.done else ""

    def _may_speak(self) -> bool:
        """A model's word on a failure is not trusted, nor on a move that it never played."""
        if self._session.lead and self._tools.apology():
            return False
        return not self._only_tool() or self._tools.has_done(self._only_tool())

    def _early_part(self, prose: str) -> str:
        """What may be said of it while the model is still writing."""
        is_held = self._has_read() or self._owes_a_tool() or self._only_tool()
        return self._trimmed(prose) if self._may_speak() and not is_held else ""

    def _trimmed(self, prose: str) -> str:
        if self._owes_a_tool() and not replies.admits_it_cannot(prose):
            return ""
        length = self._early.length
        is_fiction = length == STORY  # whose people may say anything
        has_acted = is_fiction or bool(self._session.effects() - {"reads"})
        prose = replies.honest_part(prose, has_acted=has_acted)
        return prose if self._session.lead or length != SENTENCE else first_statement(prose)
