"""What came of a request, and the events that open and close it."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial

from hey_reachy.core.events import Event, Outcome, Subscriber, ToolUse, WakeFinished, WakeStarted
from hey_reachy.pipeline.models.backends import Backend
from hey_reachy.pipeline.queue.request import Request

MOST_REPORTED_CHARS = 4000  # in a flood, thousands of events wait in each backlog


@dataclass(frozen=True)
class Usage:
    model_calls: int = 0
    cycles: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    model_ms: int = 0


@dataclass(frozen=True)
class WakeResult:
    outcome: Outcome
    reply: str = ""
    tools: tuple[ToolUse, ...] = ()
    usage: Usage = Usage()
    first_action_at: float | None = None
    """The monotonic time at which the first tool started."""
    backend: Backend | None = None
    """The one that was asked, unless no agent was built."""


@dataclass(frozen=True)
class Reports:
    """Any thread may use it."""

    publish: Subscriber
    usual_backend: Callable[[], Backend]
    max_model_calls: Callable[[], int]
    without_secrets: Callable[[str], str]

    def start(self, request: Request) -> None:
        request.started.set()
        event = WakeStarted(
            source=request.source, request_id=request.id, request=self._text(request)
        )
        self.tell(request, event)

    def tell(self, request: Request, event: Event) -> None:
        """Nothing is told of words that turn out to be only the start of a request."""
        request.turn.when_over(partial(self.publish, event))

    def drop(self, request: Request) -> None:
        self.finish(request, WakeResult(Outcome.DROPPED))

    def finish(
        self, request: Request, result: WakeResult, first_audio_at: float | None = None
    ) -> None:
        def ms_until(moment: float) -> int:
            return round((moment - request.arrived_at) * 1000)

        backend = result.backend or self.usual_backend()
        usage, first_action_at = result.usage, result.first_action_at
        event = WakeFinished(
            source=request.source,
            request_id=request.id,
            request=self._text(request),
            outcome=Outcome.INTERRUPTED if request.stop.is_set() else result.outcome,
            reply=result.reply,
            tools=result.tools,
            backend=backend.name,
            model=backend.model_id,
            max_model_calls=self.max_model_calls(),
            cost_usd=backend.cost_usd(usage.tokens_in, usage.tokens_out),
            first_action_ms=None if first_action_at is None else ms_until(first_action_at),
            first_audio_ms=None if first_audio_at is None else ms_until(first_audio_at),
            wall_ms=ms_until(time.monotonic()),
            stages_ms=request.stopwatch.milliseconds(),
            **asdict(usage),
        )
        self.tell(request, event)
        request.finished.set()

    def _text(self, request: Request) -> str:
        return self.without_secrets(request.text[:MOST_REPORTED_CHARS])
