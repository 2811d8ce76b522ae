"""The one way in which a feature starts things. All of them are closed in reverse order."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Protocol, Self, TypeVar

from hey_reachy.core.bus import EventBus
from hey_reachy.core.events import Event, Ready, Subscriber
from hey_reachy.core.running import Verdict
from hey_reachy.core.threads import Loop


class Closable(Protocol):
    def close(self) -> None: ...


Part = TypeVar("Part", bound=Closable)


class Lifetime:
    """One run of the assistant, as a context manager. Only its builder adds to it."""

    def __init__(self) -> None:
        self.closing = threading.Event()
        """It is set before the first part is closed."""
        self.was_interrupted = False
        self.probes: dict[str, Callable[[], Verdict]] = {}
        """How `doctor` has a device tried that this run holds open."""
        self._events = EventBus()
        self._stoppers, self._closers = ExitStack(), ExitStack()
        self._before_ready: list[Callable[[], object]] = []
        self._when_ready: list[Callable[[], object]] = []
        self._health: dict[str, Callable[[], bool]] = {}

    def keep(self, part: Part) -> Part:
        self.on_close(part.close)
        return part

    def on_close(self, close: Callable[[], object]) -> None:
        self._closers.callback(close)

    def on_stop(self, stop: Callable[[], object]) -> None:
        """Before any part is closed, as that may wait on a network. The loops end then too."""
        self._stoppers.callback(stop)

    def subscribe(self, subscriber: Subscriber) -> None:
        self.on_close(self._events.subscribe(subscriber))

    def on(self, kind: type[Event], react: Callable[[], object]) -> None:
        self.subscribe(lambda event: isinstance(event, kind) and react())

    def publish(self, event: Event) -> None:
        """Any thread may call this."""
        self._events.publish(event)

    def repeat(self, name: str, step: Callable[[], float], *, retry_seconds: float = 1.0) -> Loop:
        """On a thread of its own, from `ready` on. `step` returns the seconds to pause."""
        loop = Loop(name, step, retry_seconds=retry_seconds, closing=self.closing)
        self.on_stop(loop.close)
        self.when_ready(loop.start)
        return loop

    def before_ready(self, work: Callable[[], object]) -> None:
        """For a wait, such as on another process. The later features are built meanwhile."""
        self._before_ready.append(work)

    def when_ready(self, work: Callable[[], object]) -> None:
        self._when_ready.append(work)

    def watch(self, part: str, is_healthy: Callable[[], bool]) -> None:
        """`doctor` and systemd's watchdog learn of a part that is stuck."""
        self._health[part] = is_healthy

    def stuck_parts(self) -> list[str]:
        return [part for part, is_healthy in self._health.items() if not is_healthy()]

    def finish_starting(self) -> None:
        for work in self._before_ready:
            work()

    def announce_ready(self, wait_until_warm: Callable[[], object] | None = None) -> None:
        """Requests are served during that wait too."""
        if not wait_until_warm:
            self.publish(Ready())
        for work in self._when_ready:
            work()
        if wait_until_warm:
            wait_until_warm()
            self.publish(Ready())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.was_interrupted = kind is KeyboardInterrupt
        self.closing.set()
        with self._closers:
            self._stoppers.close()
