"""A Strands model provider for models that cannot call tools well.

The model never sees the provider's `tools` field. It gets a short menu, and its server binds the
output to that menu's schema, so what comes back is a valid call or a reply.
"""

import json
import uuid
from collections.abc import AsyncGenerator, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json
from strands.types.content import Messages
from strands.types.streaming import StreamEvent
from strands.types.tools import ToolSpec

from hey_reachy.brain.backends import Backend
from hey_reachy.brain.history import said_by
from hey_reachy.brain.prompt import examples
from hey_reachy.brain.providers import WrappedModel

CHOICE_TOKENS = 160
SENTENCE_TOKENS = 64
ANSWER, REFUSE = "answer", "refuse"
CANNOT = "Sorry, I can't do that."

Schema = dict[str, Any]


@dataclass(frozen=True)
class Option:
    fixed: dict[str, Any] = field(default_factory=dict)
    """The arguments that code has worked out."""
    asked: Mapping[str, Schema] = field(default_factory=dict)
    """The arguments that the model gives."""
    required: tuple[str, ...] = ()
    delegated: bool = False
    """The model only picks it. Code takes it from there."""

    @classmethod
    def all_arguments(cls, spec: ToolSpec) -> "Option":
        schema = spec["inputSchema"]["json"]
        return cls(asked=schema.get("properties", {}), required=tuple(schema.get("required", ())))


Menu = Mapping[str, Option]
"""Tool names, ANSWER and REFUSE."""

ANSWER_OPTION = Option(asked={"say": {"type": "string"}}, required=("say",))


@dataclass
class Asking:
    """One question to the model. It travels in the invocation's state."""

    menu: Menu = field(default_factory=dict)
    """Without one, the model writes a sentence."""
    delegated: str | None = None
    """The delegated option that the model picked."""


def example_messages() -> Messages:
    turns = ((said_by("user", asked), said_by("assistant", reply)) for asked, reply in examples())
    return [message for turn in turns for message in turn]


def schema_of(menu: Menu) -> Schema:
    choices = [
        {
            "type": "object",
            "properties": {"action": {"type": "string", "enum": [name]}, **option.asked},
            "required": ["action", *option.required],
            "additionalProperties": False,
        }
        for name, option in menu.items()
    ]
    return choices[0] if len(choices) == 1 else {"anyOf": choices}


class ConstrainedModel(WrappedModel):
    def __init__(self, backend: Backend) -> None:
        super().__init__(backend.model)
        self._backend = backend

    async def stream(
        self,
        messages: Messages,
        tool_specs: list[ToolSpec] | None = None,
        system_prompt: str | None = None,
        *,
        invocation_state: dict[str, Any] | None = None,
        **_: Any,
    ) -> AsyncGenerator[StreamEvent, None]:
        asking: Asking = (invocation_state or {}).get("asking", Asking())
        menu = asking.menu
        if menu:
            model = self._backend.limited(CHOICE_TOKENS, schema_of(menu))
        else:
            model = self._backend.limited(SENTENCE_TOKENS, None)
        written = ""
        async for event in model.stream([*example_messages(), *messages], None, system_prompt):
            delta = event["contentBlockDelta"]["delta"] if "contentBlockDelta" in event else {}
            written += delta.get("text", "")
            if "messageStop" in event and menu:
                for each in _as_events(written, asking, event):
                    yield each
            elif (
                not menu or "messageStart" in event or "metadata" in event or "messageStop" in event
            ):
                yield event


def _as_events(written: str, asking: Asking, stop: StreamEvent) -> Iterator[StreamEvent]:
    try:
        choice = json.loads(written)
        name = choice["action"]
        option = asking.menu[name]
    except (ValueError, LookupError, TypeError):
        # The server ignored the schema, or met the token limit. It is judged as any other text.
        yield from _text(_begun_answer(written) or written, stop)
        return
    if option.delegated:
        asking.delegated = name
        yield from _text("", stop)
        return
    if name in (ANSWER, REFUSE):
        yield from _text(CANNOT if name == REFUSE else str(choice.get("say", "")), stop)
        return
    arguments = {key: choice[key] for key in option.asked if key in choice} | option.fixed
    identity = uuid.uuid4().hex
    yield {"contentBlockStart": {"start": {"toolUse": {"toolUseId": identity, "name": name}}}}
    yield {"contentBlockDelta": {"delta": {"toolUse": {"input": json.dumps(arguments)}}}}
    yield {"contentBlockStop": {}}
    yield {"messageStop": {"stopReason": "tool_use"}}


def _begun_answer(written: str) -> str:
    try:
        choice = from_json(written, allow_partial="trailing-strings")
        return str(choice["say"]) if choice["action"] == ANSWER else ""
    except (ValueError, LookupError, TypeError):
        return ""


def _text(text: str, stop: StreamEvent) -> Iterator[StreamEvent]:
    yield {"contentBlockDelta": {"delta": {"text": text}}}
    yield {"contentBlockStop": {}}
    yield stop
