"""The timers of one robot, on a clock and a disk that the test controls."""

import errno
import os
import time
from contextlib import contextmanager
from unittest.mock import patch

from hey_reachy.abilities.timers.clockwork import Clockwork
from hey_reachy.abilities.timers.ringing import Ringing
from hey_reachy.abilities.timers.store import Timers
from hey_reachy.abilities.timers.timer import Clock
from hey_reachy.core import storage


class VirtualClock(Clock):
    def __init__(self, now):
        self.now, self.error, self.booted_at, self.era = now, 0, now, "first boot"

    def wall(self):
        return self.now + self.error

    def steady(self):
        return self.now - self.booted_at


class VirtualRobot:
    def __init__(self, folder, now):
        self.folder, self.clock, self.is_disk_full = folder, VirtualClock(now), False
        self.heard, self.missed, self._seen = [], [], set()
        """Each is a timer's id, and the true time."""
        self.start()

    def start(self):
        """As after a kill: only the file is left."""
        self.timers = Timers(self.folder, self.clock)
        self.ringing, self.clockwork = Ringing(self.timers), Clockwork(self.timers)

    def reboot(self, off_seconds):
        self.clock.now += off_seconds
        self.clock.booted_at, self.clock.era = self.clock.now, f"boot at {self.clock.now}"
        self.start()

    def run(self, seconds, longest_step=600):
        """It wakes for each timer, as the real loop does, but sleeps longer between them."""
        end = self.clock.now + seconds
        while True:
            left = self.clockwork.tick()
            for ring in self.ringing.untold:
                if ring.id not in self._seen:
                    self._seen.add(ring.id)
                    (self.missed if ring.is_missed else self.heard).append(
                        (ring.timer.id, self.clock.now)
                    )
                self.ringing.begin_telling(ring)
                self.ringing.end_telling(ring, is_whole=True)
            if self.clock.now >= end:
                return
            self.clock.now = min(end, self.clock.now + min(max(left, 1), longest_step))

    def write(self, file, text):
        if self.is_disk_full:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        file.with_suffix(".part").write_text(text)
        file.with_suffix(".part").replace(file)


@contextmanager
def in_zone(name):
    try:
        with patch.dict(os.environ, TZ=name):
            time.tzset()
            yield
    finally:
        time.tzset()


@contextmanager
def robot_in_london(folder, local_time):
    with in_zone("GMT0BST,M3.5.0/1,M10.5.0"):
        robot = VirtualRobot(folder, local_time.timestamp())
        with patch.object(storage, "write_whole", robot.write):
            yield robot
