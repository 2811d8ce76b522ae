"""How a model that cannot call tools well is led: by a schema, and by examples.

It takes its manner from the examples, and hardly from a profile's instructions. So for each
personality it first answers the examples of small talk in character, and its answers replace ours.
"""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from concurrent.futures import Future
from typing import Any

from strands.types.content import Messages
from strands.types.streaming import StreamEvent
from strands.types.tools import ToolSpec

from hey_reachy.core.threads import in_background, run_until
from hey_reachy.pipeline.models.backends import Backend
from hey_reachy.pipeline.models.providers import WrappedModel
from hey_reachy.pipeline.profiles.profile import usual_profile
from hey_reachy.pipeline.toolbox.persona import Persona
from hey_reachy.pipeline.wake.history import said_by
from hey_reachy.pipeline.wake.replies import SENTENCE
from hey_reachy.words.locale import table
from hey_reachy.words.prompt import told
from hey_reachy.words.prose import clean_reply

log = logging.getLogger(__name__)

JSON_TOKENS = 160
SCHEMA, TOKENS = "schema", "tokens"
"""Keys in the invocation's state."""
MOST_KEPT = 8
LONGEST_SECONDS = 300.0
Pairs = list[tuple[str, str]]


class ConstrainedModel(WrappedModel):
    """A Strands model provider for models that cannot call tools well.

    Such a model never sees the provider's `tools` field. It writes one sentence, or answers one
    narrow question, in JSON that its server binds to a schema.
    """

    def __init__(self, backend: Backend, examples: Callable[[], Awaitable[Messages]]) -> None:
        super().__init__(backend.model)
        self._backend = backend
        self._examples = examples

    async def stream(
        self,
        messages: Messages,
        tool_specs: list[ToolSpec] | None = None,
        system_prompt: str | None = None,
        *,
        invocation_state: dict[str, Any] | None = None,
        **_: Any,
    ) -> AsyncGenerator[StreamEvent, None]:
        state = invocation_state or {}
        tokens = JSON_TOKENS if SCHEMA in state else state.get(TOKENS, SENTENCE.most_tokens)
        model = self._backend.limited(tokens, state.get(SCHEMA))
        async for event in model.stream([*await self._examples(), *messages], None, system_prompt):
            yield event


class Examples:
    """Any thread may ask. The answers are made once, on a thread of their own."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], Future[Pairs]] = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()

    async def for_model(self, backend: Backend, persona: Persona) -> Messages:
        talk = table("prompts")["talk_examples"]
        if backend.is_free and persona.profile.instructions != usual_profile().instructions:
            try:
                talk = await asyncio.wrap_future(self._started(backend, persona))
            except Exception as error:  # the call that follows names the fault and its remedy
                log.debug("The examples were not answered in character: %r", error)
        return [
            message
            for asked, reply in (*table("prompts")["task_examples"], *talk)
            for message in (said_by("user", asked), said_by("assistant", reply))
        ]

    def close(self) -> None:
        self._closing.set()

    def _started(self, backend: Backend, persona: Persona) -> Future[Pairs]:
        prompt, deadline = persona.system_prompt(is_small=True), time.monotonic() + LONGEST_SECONDS
        key, kept = (backend.model_id, prompt), self._kept
        with self._lock:
            work = kept.pop(key, None)
            if not work or (work.done() and work.exception()):
                answers = _in_character(backend, prompt)
                work = in_background(run_until, answers, deadline, self._closing, threading.Event())
            kept[key] = work
            if len(kept) > MOST_KEPT:
                del kept[next(iter(kept))]
            return work


async def _in_character(backend: Backend, system_prompt: str) -> Pairs:
    model, pairs = backend.limited(SENTENCE.most_tokens, None), []
    for asked, plain in table("prompts")["talk_examples"]:
        messages = [said_by("user", told("in_character", words=asked))]
        words = [
            event.get("contentBlockDelta", {}).get("delta", {}).get("text", "")
            async for event in model.stream(messages, None, system_prompt)
        ]
        pairs.append((asked, clean_reply("".join(words)).strip('"') or plain))
    return pairs
