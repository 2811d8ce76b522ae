"""A Strands model provider for models that cannot call tools well.

Such a model never sees the provider's `tools` field. It writes one sentence, or answers one narrow
question, in JSON that its server binds to a schema.
"""

from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any

from strands.types.content import Messages
from strands.types.streaming import StreamEvent
from strands.types.tools import ToolSpec

from hey_reachy.features.brain.length import SENTENCE
from hey_reachy.features.models.backends import Backend
from hey_reachy.features.models.providers import WrappedModel

JSON_TOKENS = 160
SCHEMA, TOKENS = "schema", "tokens"
"""Keys in the invocation's state."""


class ConstrainedModel(WrappedModel):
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
