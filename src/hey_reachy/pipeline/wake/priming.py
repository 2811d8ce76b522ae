"""Has the model server load the model and read the prefix before anyone waits for it."""

import logging
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

from hey_reachy.core.events import Event, Listening, ProfileChanged
from hey_reachy.core.threads import run_until, unattended
from hey_reachy.pipeline.models.backends import Backend
from hey_reachy.pipeline.toolbox.persona import Personas
from hey_reachy.pipeline.wake.history import said_by
from hey_reachy.pipeline.wake.small_models import Examples

log = logging.getLogger(__name__)

LONGEST_SECONDS = 300.0


@dataclass(eq=False)
class Primer:
    """An event subscriber. The work is on a thread of its own, so that nothing waits for it."""

    backend: Backend
    personas: Personas
    examples: Examples
    _closing: threading.Event = field(default_factory=threading.Event)
    _priming: Future[None] | None = None

    def __call__(self, event: Event) -> None:
        if isinstance(event, ProfileChanged):
            self.prime(wait_seconds=0)
        elif isinstance(event, Listening) and not event.follow_up:
            # With the model loaded, it would only take the cores from the recogniser.
            self.prime(wait_seconds=0, unless_loaded=True)

    def prime(self, wait_seconds: float, *, unless_loaded: bool = False) -> bool:
        """Whether that is over."""
        if not self.backend.is_free:
            return True
        if not self._priming or self._priming.done():
            self._priming = unattended(self._run, unless_loaded)
        return bool(wait([self._priming], wait_seconds).done)

    def close(self) -> None:
        self._closing.set()

    def _run(self, unless_loaded: bool) -> None:
        deadline = time.monotonic() + LONGEST_SECONDS
        try:
            if not (unless_loaded and self.backend.is_loaded()):
                run_until(self._ask_for_one_token(), deadline, self._closing, threading.Event())
        except Exception as error:  # a wake that needs the model names the fault and its remedy
            log.debug("The model was not primed: %r", error)

    async def _ask_for_one_token(self) -> None:
        is_constrained, persona = self.backend.is_constrained, self.personas.current()
        system, tools = persona.prefix(is_small=is_constrained)
        examples = await self.examples.for_model(self.backend, persona) if is_constrained else []
        messages = [*examples, said_by("user", "Hi")]
        async for _ in self.backend.limited(1, None).stream(messages, tools, system):
            pass
