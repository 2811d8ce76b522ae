"""The one owner of threads. No other file of ours makes one, and ruff holds that.

All are daemon threads, so that one that hangs in a driver or a user's tool cannot keep the process.
"""

import asyncio
import logging
import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from hey_reachy.core.errors import Notice, Unavailable, carrying_on

log = logging.getLogger(__name__)

CLOSE_SECONDS = 5.0
T = TypeVar("T")
Deadline = float | Callable[[], float]
POLL_SECONDS = 0.01
UNWIND_SECONDS = 1.0
SWITCH_SECONDS = 0.001  # each wait for Python's lock may take this long, and a tick has several


def in_background(work: Callable[..., T], *arguments: Any) -> Future[T]:
    """The caller takes the result, and with it any failure."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work(*arguments))
        except Exception as error:
            outcome.set_exception(error)
        except SystemExit as error:
            outcome.set_exception(RuntimeError(f"it tried to exit, with {error.code!r}"))

    threading.Thread(target=run, name=getattr(work, "__qualname__", None), daemon=True).start()
    return outcome


def unattended(work: Callable[..., T], *arguments: Any) -> Future[T]:
    """For work whose result nobody takes. A failure is logged."""

    def report(ended: Future[T]) -> None:
        if error := ended.exception():
            log.error("A thread failed in a way that should not happen.", exc_info=error)

    running = in_background(work, *arguments)
    running.add_done_callback(report)
    return running


def from_each(ask: Callable[[Any], T], sources: Sequence[object]) -> list[T]:
    """Asks all at once, and `ask` has a deadline. One that is down is logged and left out."""
    answers = []
    for coming in [in_background(ask, each) for each in sources]:
        with carrying_on():
            answers.append(coming.result())
    return answers


def one_ahead(items: Iterator[T]) -> Iterator[T]:
    """Another thread makes the next item while the caller uses this one. None may be None."""
    coming = in_background(next, items, None)
    while (item := coming.result()) is not None:
        coming = in_background(next, items, None)
        yield item


def after(seconds: float, work: Callable[[], object]) -> Callable[[], None]:
    """Returns the way to call it off."""
    called_off = threading.Event()
    unattended(lambda: called_off.wait(seconds) or work())
    return called_off.set


@dataclass(eq=False)
class Loop:
    """Calls `step` until it is closed. The step returns the seconds to pause before the next call.

    A failure is named once, and the step is called again after `retry_seconds`.
    """

    name: str
    step: Callable[[], float]
    retry_seconds: float = 1.0
    closing: threading.Event = field(default_factory=threading.Event)
    _nudged: threading.Event = field(default_factory=threading.Event)
    _running: list[Future[None]] = field(default_factory=list)

    def start(self) -> None:
        self._running.append(unattended(self._run))

    def nudge(self) -> None:
        """End the pause now."""
        self._nudged.set()

    def close(self) -> None:
        self.closing.set()
        self.nudge()
        wait(self._running, CLOSE_SECONDS)

    def _run(self) -> None:
        notice = Notice()
        while not self.closing.is_set():
            pause = self.retry_seconds
            try:
                pause = self.step()
                notice.clear()
            except Unavailable as error:
                if not self.closing.is_set():
                    notice.warn(f"{self.name}: {error}")
            except Exception as error:
                notice.warn(f"{self.name} failed with {error!r}, and starts again.", error)
            if self._nudged.wait(pause):
                self._nudged.clear()


class Mailbox(Generic[T]):
    """A thread of its own gives each item to `take`. With `most` waiting, it warns of overflow."""

    def __init__(self, take: Callable[[T], object], most: int, overflow: str) -> None:
        self._take, self._overflow, self._notice = take, overflow, Notice()
        self._backlog: queue.Queue[T | None] = queue.Queue(most)
        self._delivering = unattended(self._deliver)

    def post(self, item: T | None) -> None:
        try:
            self._backlog.put_nowait(item)
            self._notice.clear()
        except queue.Full:
            self._notice.warn(self._overflow)

    def close(self, seconds: float) -> None:
        """What still waits has so long to be taken."""
        self.post(None)
        wait([self._delivering], seconds)

    def _deliver(self) -> None:
        notice = Notice()  # a full or closed stream fails for every item
        while (item := self._backlog.get()) is not None:
            try:
                self._take(item)
            except Exception as error:
                notice.warn(f"{self._take} failed with {error!r}.", error)


class DaemonThreads(ThreadPoolExecutor):
    """For an event loop, which takes no other kind of executor."""

    def __init__(self) -> None:
        super().__init__()
        self.started: list[Future[Any]] = []

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        self.started.append(in_background(partial(fn, *args, **kwargs)))
        return self.started[-1]


class Pacer:
    """Keeps a pause between pieces of work. Work that comes meanwhile replaces what waits."""

    def __init__(self, pause_seconds: float) -> None:
        self._pause_seconds = pause_seconds
        self._changing = threading.RLock()
        self._waiting: Callable[[], object] | None = None
        self._is_pausing = False

    def run(self, work: Callable[[], object]) -> None:
        with self._changing:
            self._waiting = work
            if not self._is_pausing:
                self._run_waiting()

    def _run_waiting(self) -> None:
        with self._changing:
            work, self._waiting = self._waiting, None
            self._is_pausing = bool(work and self._pause_seconds)
            if self._is_pausing:
                after(self._pause_seconds, self._run_waiting)
            if work:
                work()


class DeadlinePassed(Exception):
    pass


class Stopped(Exception):
    pass


def run_until(
    work: Coroutine[Any, Any, T], deadline: Deadline, stop: threading.Event, over: threading.Event
) -> T:
    """`deadline` is a monotonic time. `over` is set at the end, for the work's own threads.

    `asyncio.run` would wait for every thread that the work started, however stuck.
    """
    loop = asyncio.new_event_loop()
    loop.set_default_executor(DaemonThreads())
    try:
        return loop.run_until_complete(_watch(work, deadline, stop))
    finally:
        over.set()
        loop.run_until_complete(_unwind())
        loop.close()


async def _watch(work: Coroutine[Any, Any, T], deadline: Deadline, stop: threading.Event) -> T:
    task = asyncio.ensure_future(work)
    while not task.done():
        if stop.is_set():
            raise Stopped
        if time.monotonic() >= (deadline() if callable(deadline) else deadline):
            raise DeadlinePassed
        await asyncio.wait([task], timeout=POLL_SECONDS)
    return task.result()


async def _unwind() -> None:
    """Cancel what is left, which closes its connections: a model server then stops writing."""
    if left := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in left:
            task.cancel()
        await asyncio.wait(left, timeout=UNWIND_SECONDS)
    closing = asyncio.ensure_future(asyncio.get_running_loop().shutdown_asyncgens())
    await asyncio.wait([closing], timeout=UNWIND_SECONDS)


def favour_this_thread() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    if sys.platform == "linux":
        try:
            policy = os.SCHED_FIFO | os.SCHED_RESET_ON_FORK
            os.sched_setscheduler(0, policy, os.sched_param(1))
        except OSError:
            log.debug("The motion loop has no real-time priority. That needs `ulimit -r 1`.")
