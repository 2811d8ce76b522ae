"""Rings what has come due: with sound and movement beside the queue, and a sentence through it."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial

from hey_reachy.abilities.timers import talk
from hey_reachy.abilities.timers.clockwork import Clockwork
from hey_reachy.abilities.timers.ringing import Ringing
from hey_reachy.abilities.timers.store import Ring
from hey_reachy.abilities.timers.timer import Timer
from hey_reachy.core.errors import AssistantError, carrying_on
from hey_reachy.core.threads import unattended
from hey_reachy.devices.body import gestures
from hey_reachy.devices.body.mover import Mover
from hey_reachy.devices.player.player import Player, Track
from hey_reachy.devices.voice.sound import chime
from hey_reachy.devices.voice.speech import LEAST_RING_PERCENT, Voice
from hey_reachy.pipeline.queue.queue import Queue
from hey_reachy.pipeline.queue.request import Request, Say, Task

log = logging.getLogger(__name__)

RISING_SECONDS = 30.0
FIRST_SHARE = 0.4  # of the volume
ROUND_SECONDS = 3.0  # most of it is silent, so that "stop" can be heard
FIRST_SECONDS = 1.0  # for its sentence to begin
LONGEST_PAUSE_SECONDS = 10.0  # while someone speaks to the robot, or it answers
TIRED_SECONDS, TIRED_ROUND_SECONDS = 900.0, 30.0  # in an empty house it goes on slowly
POLL_SECONDS = 0.04
IDLE_SECONDS = 60.0
CHECK_SECONDS = 1.0  # the clock may be set, or the file changed by another process
CLOCK_POLL_SECONDS = 0.1
SILENT_SECONDS = 15.0  # after which the bell takes over from a station
PATIENCE_SECONDS = 3.0  # for a reply to end. A longer one is cut off


@dataclass(eq=False)
class Station:
    """What an alarm plays in place of the bell, for as long as it can be heard."""

    player: Player
    find: Callable[[str], Sequence[Track]]
    _began_at: float | None = None

    def begin(self, ringing: Sequence[Timer]) -> None:
        if words := next((each.sound for each in ringing if each.sound), ""):
            self._began_at = time.monotonic()
            unattended(self._play, words, self._began_at)

    def stands_in(self) -> bool:
        began_at = self._began_at
        if began_at and time.monotonic() > max(began_at, self.player.heard_at) + SILENT_SECONDS:
            self.end()
        return self._began_at is not None

    def end(self) -> None:
        if self._began_at:
            self._began_at = None
            self.player.stop()

    def _play(self, words: str, began_at: float) -> None:
        with carrying_on("The bell rings in its place."):
            self.player.play([replace(each, is_an_alarm=True) for each in self.find(words)])
            if self._began_at != began_at:
                self.player.stop()
            return
        self._began_at = None


@dataclass(eq=False)
class Bell:
    ringing: Ringing
    queue: Queue
    voice: Callable[[], Voice]
    body: Mover
    station: Station
    _began_at: float | None = None
    _next_at: float = 0.0
    _cut_off: threading.Event = field(default_factory=threading.Event)
    _peal: Future[None] | None = None

    def step(self) -> float:
        """Returns how long to wait before the next one."""
        now = time.monotonic()
        if self.ringing.now and self.body.is_touched():
            self.ringing.dismiss()
        if not self.ringing.now:
            self._began_at = None
            self._cut_off.set()
            self.station.end()
            return IDLE_SECONDS
        if self._began_at is None:
            self._began_at, self._next_at = now, now + FIRST_SECONDS
            self.station.begin(self.ringing.now)
        if self.station.stands_in():
            return POLL_SECONDS
        is_talking = self.queue.is_held or self.voice().saying
        if now >= self._next_at + LONGEST_PAUSE_SECONDS * bool(is_talking):
            self._ring(now - self._began_at)
            is_tired = now > self._began_at + TIRED_SECONDS
            self._next_at = now + (TIRED_ROUND_SECONDS if is_tired else ROUND_SECONDS)
        return POLL_SECONDS

    def close(self) -> None:
        self._cut_off.set()

    def _ring(self, seconds: float) -> None:
        if self._peal and not self._peal.done():  # it waits for the speaker
            return
        self._cut_off = cut_off = threading.Event()
        risen = min(1.0, seconds / RISING_SECONDS)
        self._peal = self.voice().ring(FIRST_SHARE + (1 - FIRST_SHARE) * risen, cut_off)
        if self.body.is_thinking() or not self.queue.is_wanted:
            unattended(self._move, cut_off)

    def _move(self, cut_off: threading.Event) -> None:
        """The antennas stay still, so that they are easy to touch."""
        try:
            self.body.play(partial(gestures.nod, times=2), cut_off)
        except AssistantError as error:  # the sound must go on without the robot
            log.debug("The ring has no movement. %s", error)


@dataclass(eq=False)
class Ringer:
    """Keeps the time, and puts each ring's sentence in the queue. It never waits for that."""

    clockwork: Clockwork
    ringing: Ringing
    queue: Queue
    voice: Callable[[], Voice]
    start_the_bell: Callable[[], None]
    _telling: tuple[Ring, Request] | None = None

    def step(self) -> float:
        """Returns how long to wait before the next look."""
        left = self.clockwork.tick()
        self.end_telling()
        if self._telling:
            ring, request = self._telling
            is_kept_waiting = time.monotonic() > request.arrived_at + PATIENCE_SECONDS
            if is_kept_waiting and self.voice().saying and not (ring.is_missed or ring.timer.calls):
                self.queue.interrupt(sparing=request)
        elif untold := self.ringing.untold:
            self._tell(untold[0])
        if self.ringing.now:
            self.start_the_bell()
        return CLOCK_POLL_SECONDS if self._telling or left <= 0 else min(left, CHECK_SECONDS)

    def end_telling(self) -> None:
        if self._telling and self._telling[1].finished.is_set():
            (ring, request), self._telling = self._telling, None
            if request.started.is_set():
                self.ringing.end_telling(ring, is_whole=not request.stop.is_set())

    def _tell(self, ring: Ring) -> None:
        timer, least = ring.timer, LEAST_RING_PERCENT * (not ring.is_missed)
        words = talk.ringing(timer, missed=ring.is_missed)
        say = Say(words, partial(self.voice().play, chime(), least_percent=least), least)
        is_wanted = partial(self.ringing.begin_telling, ring)
        order = Task(timer.reminder, steps=(*timer.calls,))
        action = order if timer.calls and not ring.is_missed else say
        request = Request("timer", timer.reminder or words, action, timer.id, is_wanted=is_wanted)
        self._telling = (ring, request)
        self.queue.submit(request)
