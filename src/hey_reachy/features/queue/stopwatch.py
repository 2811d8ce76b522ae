"""Divides the wait for the robot's first move or sound into stages."""

import threading
import time
from collections import defaultdict

from hey_reachy.core.events import Stage


class Stopwatch:
    """Any thread may use it."""

    def __init__(self, began_at: float, stage: Stage) -> None:
        self._stage: Stage | None = stage
        self._since = began_at
        self._seconds = defaultdict[Stage, float](float)
        self._changing = threading.Lock()

    def begin(self, stage: Stage | None) -> None:
        with self._changing:
            if self._stage:
                now = time.monotonic()
                self._seconds[self._stage] += now - self._since
                self._stage, self._since = stage, now

    def stop(self) -> None:
        self.begin(None)

    def milliseconds(self) -> dict[Stage, int]:
        """Of the stages that it has been through. It stops here at the latest."""
        self.stop()
        spent = {stage: round(self._seconds[stage] * 1000) for stage in Stage}
        return {stage: ms for stage, ms in spent.items() if ms}
