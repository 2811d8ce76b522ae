"""The hook that bounds one wake."""

import time
from collections.abc import Callable
from typing import Any

from strands.hooks import (
    AfterModelCallEvent,
    AfterToolsEvent,
    BeforeModelCallEvent,
    BeforeToolCallEvent,
    HookProvider,
    HookRegistry,
)


class ModelCallBudget(HookProvider):
    """Caps model calls, and tool calls too: one model call can ask for any number of them."""

    def __init__(
        self, max_model_calls: int, max_tool_calls: int, daily_limit: Callable[[], str | None]
    ) -> None:
        """`daily_limit` names the limit that today's spending has reached, if it has."""
        self._daily_limit = daily_limit
        self.is_out_of_money = False
        self._max_model_calls = max_model_calls
        self._max_tool_calls = max_tool_calls
        self._tool_calls = 0
        self._call_started = 0.0
        self.model_calls = 0
        self.is_waiting = False
        """Whether the last model call has yet to end well."""
        self.model_seconds = 0.0
        self.exceeded: str | None = None
        """The limit that ended the wake. Strands reports such an end as a normal one."""

    def register_hooks(self, registry: HookRegistry, **_: Any) -> None:
        registry.add_callback(BeforeModelCallEvent, self._before_model)
        registry.add_callback(AfterModelCallEvent, self._after_model)
        registry.add_callback(BeforeToolCallEvent, self._before_tool)

    def _before_model(self, event: BeforeModelCallEvent) -> None:
        self._call_started = time.monotonic()
        if self.model_calls >= self._max_model_calls:
            self.exceeded = self.exceeded or f"MAX_MODEL_CALLS={self._max_model_calls}"
        if limit := self._daily_limit():
            self.exceeded, self.is_out_of_money = limit, True
        if self.exceeded:
            event.cancel = True
        else:
            self.is_waiting = True
            self.model_calls += 1

    def _after_model(self, event: AfterModelCallEvent) -> None:
        self.is_waiting = event.stop_response is None
        self.model_seconds += time.monotonic() - self._call_started

    def _before_tool(self, event: BeforeToolCallEvent) -> None:
        self._tool_calls += 1
        if self._tool_calls > self._max_tool_calls:
            self.exceeded = f"MAX_TOOL_CALLS={self._max_tool_calls}"
            event.cancel_tool = True


def end_turn_silently(event: AfterToolsEvent) -> None:
    event.end_turn = [{"text": ""}]
