"""Strands' model providers, mended where they or their servers need it."""

import copy
import json
from collections.abc import AsyncGenerator, Callable, Sequence
from typing import Any

import httpx
from strands.models import Model
from strands.models.ollama import OllamaModel
from strands.types.streaming import StreamEvent

BROKE_OFF = "the reply broke off before its end"

Option = tuple[str, Any]
"""A parameter of a request, and its value."""


class WrappedModel(Model):
    """A provider around another, of which it changes only the stream."""

    def __init__(self, inner: Model) -> None:
        self.inner = inner

    def update_config(self, **model_config: Any) -> None:
        self.inner.update_config(**model_config)

    def get_config(self) -> Any:
        return self.inner.get_config()

    def structured_output(self, *args: Any, **kwargs: Any) -> AsyncGenerator[Any, None]:
        return self.inner.structured_output(*args, **kwargs)


class NegotiatingModel(WrappedModel):
    """Leaves out each option that the server refuses by name, and remembers that.

    No list of model names keeps up with which of them take a temperature, or can stop thinking.
    It is no case for tenacity, as each try is another request, and a stream.
    """

    def __init__(
        self,
        build: Callable[[dict[str, Any]], Model],
        choices: Sequence[Sequence[Option]],
        refused: list[Option],
    ) -> None:
        """Of each row of `choices`, it sends the first that is not in the shared `refused`."""
        self._build = build
        self._choices = choices
        self._refused = refused
        super().__init__(build(self._options()))

    async def stream(self, *args: Any, **kwargs: Any) -> AsyncGenerator[StreamEvent, None]:
        while True:
            options, has_begun = self._options(), False
            try:
                async for event in self._build(options).stream(*args, **kwargs):
                    has_begun = True
                    yield event
                return
            except Exception as error:  # each provider has its own
                complaint = str(error)
                named = sorted((name for name in options if name in complaint), key=complaint.find)
                if has_begun or not (named and _is_bad_request(error)):
                    raise
                self._refused.append((named[0], options[named[0]]))

    def _options(self) -> dict[str, Any]:
        left = ([each for each in row if each not in self._refused] for row in self._choices)
        return dict(row[0] for row in left if row)


def _is_bad_request(error: Exception) -> bool:
    return getattr(error, "status_code", None) in (400, 422) or "ValidationException" in str(error)


class WholeOllamaModel(OllamaModel):
    """Ollama's client drops parts of a tool's schema, and Strands takes half a reply for all."""

    def format_chunk(self, event: dict[str, Any]) -> StreamEvent:
        if event["chunk_type"] == "metadata" and not event["data"].done:
            raise ConnectionError(BROKE_OFF)
        return super().format_chunk(event)

    def format_request(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        request = super().format_request(*args, **kwargs)
        tools = request.pop("tools")

        async def add_tools(sent: httpx.Request) -> None:
            body = json.dumps(json.loads(sent.content) | {"tools": tools}).encode()
            sent.stream, sent.headers["Content-Length"] = httpx.ByteStream(body), str(len(body))

        # Each call has a copy of this provider, and makes its client after this.
        self.client_args = {**self.client_args, "event_hooks": {"request": [add_tools]}}
        return request

    async def stream(self, *args: Any, **kwargs: Any) -> AsyncGenerator[StreamEvent, None]:
        chunk: StreamEvent = {}
        async for chunk in OllamaModel.stream(copy.copy(self), *args, **kwargs):
            yield chunk
        if "metadata" not in chunk:
            raise ConnectionError(BROKE_OFF)
