"""Runs work that may never return, such as a user's tool."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")


def in_background(work: Callable[..., T], *arguments: Any) -> Future[T]:
    """On a daemon thread. An executor's thread would keep the process from exiting."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work(*arguments))
        except Exception as error:
            outcome.set_exception(error)
        except SystemExit as error:
            outcome.set_exception(RuntimeError(f"it tried to exit, with {error.code!r}"))

    threading.Thread(target=run, name="background", daemon=True).start()
    return outcome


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
        self._changing = threading.Lock()
        self._waiting: Callable[[], object] | None = None
        self._is_pausing = False

    def run(self, work: Callable[[], object]) -> None:
        with self._changing:
            self._waiting = work
            if not self._is_pausing:
                self._run_waiting()

    def _run_waiting(self) -> None:
        work, self._waiting = self._waiting, None
        self._is_pausing = bool(work and self._pause_seconds)
        if self._is_pausing:
            timer = threading.Timer(self._pause_seconds, self._end_pause)
            timer.daemon = True
            timer.start()
        if work:
            work()

    def _end_pause(self) -> None:
        with self._changing:
            self._run_waiting()
