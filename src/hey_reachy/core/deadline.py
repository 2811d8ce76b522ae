"""Runs a coroutine until it ends, its deadline passes, or another thread stops it."""

import asyncio
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from hey_reachy.core.threads import DaemonThreads

T = TypeVar("T")
Deadline = float | Callable[[], float]

POLL_SECONDS = 0.01
UNWIND_SECONDS = 1.0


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
