"""What the robot does when nobody asks anything: it breathes, follows a face, and falls asleep."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from hey_reachy.body.layers import Influences
from hey_reachy.body.motion import Body
from hey_reachy.body.mover import MoveCancelled
from hey_reachy.core.errors import RobotUnavailable
from hey_reachy.core.events import Event, Listening, Ready, SleepChanged, WakeFinished, WakeStarted
from hey_reachy.core.settings import Settings

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.5
CLOSE_SECONDS = 4.0


@dataclass
class Attention:
    """An event subscriber, with a thread of its own for the moves that it starts."""

    body: Body
    settings: Settings
    loudness: Callable[[], float]
    gaze: Callable[[], tuple[float, float] | None]
    is_busy: Callable[[], bool]
    publish: Callable[[Event], None]
    _thread: threading.Thread | None = None
    _wanted_at: float = field(default_factory=time.monotonic)
    _wanted: threading.Event = field(default_factory=threading.Event)
    _closing: threading.Event = field(default_factory=threading.Event)

    def __call__(self, event: Event) -> None:
        if isinstance(event, Listening | WakeStarted | WakeFinished):
            self._wanted_at = time.monotonic()
            self._wanted.set()
        elif isinstance(event, Ready):
            self._thread = threading.Thread(target=self._run, name="attention", daemon=True)
            self._thread.start()

    def influences(self) -> Influences:
        if self.settings.is_quiet_now():
            return Influences(loudness=self.loudness())
        return Influences(self.settings.breathing, loudness=self.loudness(), gaze=self.gaze())

    def close(self) -> None:
        """A move that it has begun ends first."""
        self._closing.set()
        if self._thread:
            self._thread.join(CLOSE_SECONDS)

    def _run(self) -> None:
        self._wanted_at, was_awake = time.monotonic(), False
        is_lively = self.settings.breathing or self.settings.face_track
        should_rise, is_new = is_lively and not self.settings.is_quiet_now(), True
        while not self._closing.is_set():
            self._wanted.clear()
            try:
                if is_new or self.body.was_lost:
                    # One that is up already is taken in hand, so that it can be put to sleep.
                    may_rise = should_rise if is_new else not self.settings.is_quiet_now()
                    if may_rise or self.body.is_upright():
                        self.body.rouse()
                    is_new = False
                elif self.body.is_awake and self._is_sleepy():
                    self.body.sleep(self._wanted)
            except (RobotUnavailable, MoveCancelled) as error:  # a wake that needs it names it
                log.debug("The robot did not rise or lie down: %s", error)
                self._closing.wait(3 * CHECK_SECONDS)
            if was_awake != self.body.is_awake:
                was_awake = self.body.is_awake
                self.publish(SleepChanged(asleep=not was_awake))
            self._closing.wait(CHECK_SECONDS)

    def _is_sleepy(self) -> bool:
        quiet_seconds = time.monotonic() - self._wanted_at
        return 0 < self.settings.sleep_after_seconds < quiet_seconds and not self.is_busy()
