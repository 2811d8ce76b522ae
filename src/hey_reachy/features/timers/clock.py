"""The machine's two clocks. Only the one on the wall can be wrong, or be set."""

import os
import time
from functools import cached_property
from pathlib import Path

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Clock:
    def wall(self) -> float:
        return time.time()

    def steady(self) -> float:
        """On Linux only this one goes on while a laptop sleeps."""
        return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))

    @cached_property
    def era(self) -> str:
        """Steady times can be compared only within one era."""
        return BOOT_ID.read_text().strip() if BOOT_ID.exists() else f"process {os.getpid()}"

    def offset(self) -> float:
        return self.wall() - self.steady()
