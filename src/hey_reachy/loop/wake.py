"""One wake, from a request to its closing event."""

import gc
import logging
import time
from dataclasses import dataclass, replace

from hey_reachy.brain.task import WakeResult
from hey_reachy.brain.thinking import Brain, Wake
from hey_reachy.core.errors import AssistantError
from hey_reachy.core.events import (
    EventBus,
    Outcome,
    ToolFinished,
    ToolUse,
    WakeFinished,
    WakeStarted,
)
from hey_reachy.core.redaction import without_secrets
from hey_reachy.loop.request import Request, Say, Stop
from hey_reachy.voice.speech import Reply, Voice

log = logging.getLogger(__name__)

MOST_REPORTED_CHARS = 4000  # in a flood, thousands of events wait in each backlog


@dataclass(frozen=True)
class Wakes:
    """Runs wakes. It holds the parts that outlive them, and nothing of any one wake."""

    brain: Brain
    voice: Voice
    events: EventBus
    timeout_seconds: float

    def run(self, request: Request) -> None:
        request.started.set()
        self.events.publish(
            WakeStarted(source=request.source, request_id=request.id, request=_reported(request))
        )
        result = WakeResult(Outcome.FAILED, AssistantError.apology)
        reply = Reply(self.voice, request.stop)
        try:
            result = self._think(request, reply)
        except AssistantError as error:
            log.error("%s", error)
            result = WakeResult(Outcome.FAILED, error.apology)
        except Exception:
            log.exception("The wake failed in a way that should not happen.")
        try:
            reply.add(result.reply)
            reply.finish()
        finally:
            gc.collect()  # after a failure, reference cycles would keep the agent alive
            self._close(request, replace(result, reply=reply.text), reply.began_at)

    def drop(self, request: Request) -> None:
        """End a request that will never run. Any thread may call this."""
        self._close(request, WakeResult(Outcome.DROPPED), first_audio_at=None)

    def _think(self, request: Request, reply: Reply) -> WakeResult:
        if request.action is None:
            return WakeResult(Outcome.NOTHING_HEARD)
        if isinstance(request.action, AssistantError):
            raise request.action
        if isinstance(request.action, Say):
            return WakeResult(Outcome.ANSWERED, request.action.text)
        task = request.action.then if isinstance(request.action, Stop) else request.action
        if isinstance(request.action, Stop):
            self.brain.history.close_question()
        if task is None:
            return WakeResult(Outcome.ANSWERED)
        deadline = time.monotonic() + self.timeout_seconds
        return self.brain.think(task, Wake(deadline, request.stop, reply.add, self._report))

    def _report(self, use: ToolUse) -> None:
        self.events.publish(ToolFinished(tool=use))

    def _close(self, request: Request, result: WakeResult, first_audio_at: float | None) -> None:
        def ms_until(moment: float) -> int:
            return round((moment - request.arrived_at) * 1000)

        backend = result.backend or self.brain.backends.first
        usage, first_action_at = result.usage, result.first_action_at
        self.events.publish(
            WakeFinished(
                source=request.source,
                request_id=request.id,
                request=_reported(request),
                outcome=Outcome.INTERRUPTED if request.stop.is_set() else result.outcome,
                reply=result.reply,
                tools=result.tools,
                backend=backend.name,
                model=backend.model_id,
                model_calls=usage.model_calls,
                max_model_calls=self.brain.settings.max_model_calls,
                cycles=usage.cycles,
                tokens_in=usage.tokens_in,
                tokens_out=usage.tokens_out,
                cost_usd=backend.cost_usd(usage.tokens_in, usage.tokens_out),
                model_ms=usage.model_ms,
                first_action_ms=None if first_action_at is None else ms_until(first_action_at),
                first_audio_ms=None if first_audio_at is None else ms_until(first_audio_at),
                wall_ms=ms_until(time.monotonic()),
            )
        )
        request.finished.set()


def _reported(request: Request) -> str:
    return without_secrets(request.text[:MOST_REPORTED_CHARS])
