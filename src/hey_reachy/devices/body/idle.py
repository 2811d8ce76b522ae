"""What the body does when nobody asks anything: it rises, and after a while it falls asleep."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from hey_reachy.core.errors import RobotUnavailable
from hey_reachy.core.events import (
    Event,
    Listening,
    Ready,
    SleepChanged,
    Subscriber,
    WakeFinished,
    WakeStarted,
)
from hey_reachy.devices.body.motion import Body
from hey_reachy.devices.body.mover import MoveCancelled
from hey_reachy.devices.body.settings import BodySettings
from hey_reachy.pipeline.queue.queue import Queue

log = logging.getLogger(__name__)

CHECK_SECONDS = 0.5


@dataclass(eq=False)
class IdleBehaviour:
    """`step` runs on a thread of its own, which waits for the moves that it starts."""

    body: Body
    settings: BodySettings
    queue: Queue
    publish: Subscriber
    is_quiet_now: Callable[[], bool]
    is_lively: bool
    _is_new: bool = True
    _was_awake: bool = False
    _wanted_at: float = field(default_factory=time.monotonic)
    _wanted: threading.Event = field(default_factory=threading.Event)

    def notice(self, event: Event) -> None:
        if isinstance(event, Ready | Listening | WakeStarted | WakeFinished):
            self._wanted_at = time.monotonic()
            self._wanted.set()

    def step(self) -> float:
        body, pause = self.body, CHECK_SECONDS
        self._wanted.clear()
        try:
            if self._is_new or body.was_lost:
                # One that is up already is taken in hand, so that it can be put to sleep.
                may_rise = (self.is_lively or not self._is_new) and not self.is_quiet_now()
                if may_rise or body.is_upright():
                    body.rouse()
                self._is_new = False
            elif body.is_awake and self._is_sleepy():
                body.sleep(self._wanted)
        except (RobotUnavailable, MoveCancelled) as error:  # a wake that needs it names it
            log.debug("The robot did not rise or lie down: %s", error)
            pause *= 4
        if self._was_awake != body.is_awake:
            self._was_awake = body.is_awake
            self.publish(SleepChanged(asleep=not self._was_awake))
        return pause

    def _is_sleepy(self) -> bool:
        quiet_seconds = time.monotonic() - self._wanted_at
        is_wanted = self.queue.is_wanted or self.queue.is_ringing
        return 0 < self.settings.sleep_after_seconds < quiet_seconds and not is_wanted
