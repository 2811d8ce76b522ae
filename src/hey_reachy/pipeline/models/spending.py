"""What paid back ends have cost today, and which back end a wake may therefore ask."""

import json
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel
from strands.models import Model
from strands.types.content import Messages
from strands.types.streaming import StreamEvent
from strands.types.tools import ToolSpec

from hey_reachy.core.errors import Notice, Unavailable
from hey_reachy.core.storage import Document
from hey_reachy.pipeline.models.backends import CAUTIOUS_PRICES, Backend
from hey_reachy.pipeline.models.providers import WrappedModel
from hey_reachy.pipeline.models.settings import ModelSettings
from hey_reachy.words.prompt import CHARS_A_TOKEN

GUESSED_TOKENS_OUT = 300  # of a call whose end we did not see
REST_SECONDS = 60.0


class _Spent(BaseModel):
    version: Literal[1] = 1
    day: date = date.min
    usd: float = 0.0
    calls: int = 0

    def add(self, usd: float, calls: int) -> None:
        if self.day != date.today():
            self.day, self.usd, self.calls = date.today(), 0.0, 0
        self.usd, self.calls = round(self.usd + usd, 8), self.calls + calls


class Spending:
    """The worker owns it."""

    def __init__(self, settings: ModelSettings) -> None:
        self._document = Document(settings.reachy_data_dir / "spending.v1.json", _Spent)
        self._settings = settings
        self._notice = Notice()
        self._unsaved = _Spent()

    def limit_reached(self, backend: Backend) -> str | None:
        """The setting that forbids another call today, if one does."""
        if backend.is_free:
            return None
        most_usd, most_calls = self._settings.daily_spend_limit_usd, self._settings.daily_call_limit
        try:
            records = self._document.read(), self._unsaved
        except Unavailable as error:
            self._notice.warn(f"No paid call is made while today's spending is unknown. {error}")
            return f"DAILY_SPEND_LIMIT_USD={most_usd:g}"
        known = [each for each in records if each.day == date.today()]
        if sum(each.usd for each in known) >= most_usd:
            return f"DAILY_SPEND_LIMIT_USD={most_usd:g}"
        if None in backend.prices and sum(each.calls for each in known) >= most_calls:
            return f"DAILY_CALL_LIMIT={most_calls}"
        return None

    def add(self, usd: float, calls: int) -> None:
        self._unsaved.add(usd, calls)
        try:
            with self._document.editing() as stored:
                stored.add(self._unsaved.usd, self._unsaved.calls)
            self._unsaved = _Spent()
        except Unavailable as error:
            self._notice.warn(f"A restart would forget some of today's spending. {error}")


class MeteredModel(WrappedModel):
    """Counts a paid call before it starts, by a guess, and corrects that when the server reports.

    So a call that is interrupted, or that a kill cuts off, is still counted.
    """

    def __init__(self, inner: Model, backend: Backend, spending: Spending) -> None:
        super().__init__(inner)
        self.tokens_in = self.tokens_out = 0
        self._backend = backend
        self._spending = spending

    async def stream(
        self,
        messages: Messages,
        tool_specs: list[ToolSpec] | None = None,
        system_prompt: str | None = None,
        **more: Any,
    ) -> AsyncGenerator[StreamEvent, None]:
        guess, has_begun = (0, 0), False
        if not self._backend.is_free:
            sent = json.dumps([messages, tool_specs, system_prompt], default=str)
            guess = len(sent) // CHARS_A_TOKEN, GUESSED_TOKENS_OUT
        self._count(*guess, calls=1)
        try:
            async for event in self.inner.stream(messages, tool_specs, system_prompt, **more):
                has_begun = True
                used = event["metadata"].get("usage") if "metadata" in event else None
                if used and used["inputTokens"]:
                    self._count(used["inputTokens"] - guess[0], used["outputTokens"] - guess[1])
                    guess = used["inputTokens"], used["outputTokens"]
                yield event
        except Exception:
            if not has_begun:  # it was refused, or never arrived
                self._count(-guess[0], -guess[1])
            raise

    def _count(self, tokens_in: int, tokens_out: int, calls: int = 0) -> None:
        self.tokens_in += tokens_in
        self.tokens_out += tokens_out
        if not self._backend.is_free:
            usd = self._backend.cost_usd(tokens_in, tokens_out, CAUTIOUS_PRICES)
            self._spending.add(usd, calls)


class Failover:
    """The worker owns it."""

    def __init__(
        self, backends: Sequence[Backend], spending: Spending, on_down: Callable[[], None]
    ) -> None:
        self.first = backends[0]
        self.spending = spending
        self._on_down = on_down
        self.all = backends
        self._rests_until = 0.0

    def in_order(self) -> list[Backend]:
        """One that is over the limit is left out, unless it is all there is."""
        backends = self.all[::-1] if time.monotonic() < self._rests_until else self.all
        allowed = [backend for backend in backends if not self.spending.limit_reached(backend)]
        return allowed or [self.first]

    def note_down(self, backend: Backend) -> None:
        if backend not in self.all:
            return
        self._on_down()
        self._rests_until = time.monotonic() + REST_SECONDS if backend is self.first else 0.0
