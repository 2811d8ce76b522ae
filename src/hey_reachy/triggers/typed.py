"""Typed requests, routed as if spoken."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from hey_reachy.loop.request import Request
from hey_reachy.loop.worker import Worker
from hey_reachy.triggers.routing import Router


@dataclass(frozen=True)
class TypedTrigger:
    router: Router
    worker: Worker

    def run(self, lines: Iterable[str], *, most_ahead: int = 0) -> int:
        """One wake for each line, in order. Returns how many there were, once all have ended.

        It reads up to `most_ahead` lines past the running wake, so that it can see a "stop".
        """
        unfinished: deque[Request] = deque()
        count = 0
        for line in lines:
            unfinished.append(Request("text", line.strip(), self.router.spoken(line)))
            self.worker.submit(unfinished[-1])
            count += 1
            if len(unfinished) > most_ahead:
                unfinished.popleft().finished.wait()  # bounded by the deadlines of the wakes
        for request in unfinished:
            request.finished.wait()
        return count
