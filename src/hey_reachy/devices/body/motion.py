"""The one owner of the motors.

Threads: only its own loop sends poses. A caller waits its turn, plans its move on its own
thread, so that no tick is late, and waits for the end.
Safety: motors go on before any move, and every move starts from where the robot really is. No
target is sent while the daemon is silent, or once something else has moved the robot.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from hey_reachy.core.errors import AssistantError, RobotInUse, RobotUnavailable
from hey_reachy.core.threads import Loop, favour_this_thread, unattended
from hey_reachy.devices.body import gestures
from hey_reachy.devices.body.composer import Composer, Influences
from hey_reachy.devices.body.following import Following
from hey_reachy.devices.body.mover import MoveCancelled, Mover
from hey_reachy.devices.robot.connection import Robot
from hey_reachy.devices.robot.motors import TICK_SECONDS, Target
from hey_reachy.devices.robot.moves import Plan, Pose

log = logging.getLogger(__name__)

LONGEST_TICK_SECONDS = 0.04  # after a longer stall the move is late, and does not leap
CALM_TICK_SECONDS = 0.08  # a breath moves a motor by under half a degree in that time
THINK_AFTER_SECONDS = 0.3  # a quicker model needs no sign of life
LONGEST_WAIT_SECONDS = 180.0
STUCK_SECONDS = CLOSE_SECONDS = 5.0
# Targets pile up on the way to a stalled daemon, which would then leap to the last of them.
STALLED_SECONDS = 0.1
GONE_SECONDS = 2.0
JUST_ASLEEP_SECONDS = 30.0
ASLEEP_BELOW_MM = -35.0


class Body(Mover):
    def __init__(self, robot: Robot, influences: Callable[[], Influences] = Influences) -> None:
        """`influences` is called at every tick, so it must not wait."""
        super().__init__()
        self._influences = influences
        self.was_lost = False
        """Whether the daemon went away, or something else moved the robot, while it was awake."""
        self._was_mid_move = False
        self._robot = robot
        self._turn = threading.Lock()
        self._ticked = threading.Condition()  # guards the composer
        self._composer: Composer | None = None  # None while the robot is limp or out of touch
        neutral = Target(self.reach.motors.angles_for(Pose()), Pose())
        self._following = Following(robot, neutral)
        self._why_let_go = robot.unavailable()
        self._unheard_seconds = 0.0
        self._thinking = (0.0, threading.Event())
        self._thinking[1].set()
        self._slept_at = -JUST_ASLEEP_SECONDS
        self._closing = threading.Event()
        self._loop = Loop("The body", self._tick_while_awake, closing=self._closing)
        self._loop.start()

    @property
    def is_awake(self) -> bool:
        return self._composer is not None

    def is_upright(self) -> bool:
        """As the daemon has it, whoever put it there."""
        self._robot.connect()
        pose = self._robot.pose()
        return pose.z > ASLEEP_BELOW_MM and self.reach.allows(pose)

    def head_at(self, moment: float) -> tuple[float, float]:
        """The yaw and pitch that were last sent by that monotonic time, up to 2 s ago."""
        pose = self._following.pose_at(moment)
        return pose.yaw, pose.pitch

    def play(
        self,
        plan: Plan,
        cancel: threading.Event,
        *,
        on_start: Callable[[], None] | None = None,
        come_back: bool = False,
        is_cue: bool = False,
    ) -> Pose:
        with self._holding(cancel) as composer:
            move = plan(composer.rest)
            self.reach.check(move)
            with self._ticked:
                composer.play(move, come_back=come_back, is_cue=is_cue)
                self._ticked.notify_all()
            if is_cue:  # a move that is asked for meanwhile takes over from it
                return composer.rest
            self._wait(composer, cancel, lambda: composer.is_leading_in)
            if on_start:
                on_start()
            self._wait(composer, cancel, lambda: composer.is_playing)
            self._robot.confirm_alive()
            return composer.rest

    def rouse(self) -> None:
        with self._holding(self._closing):
            pass

    def sleep(self, cancel: threading.Event) -> None:
        if not (self.is_awake or self.is_upright()):
            self._robot.disable_motors()
            return
        with self._holding(cancel) as composer:
            with self._ticked:
                composer.lie_down()
            try:
                self._wait(composer, cancel, lambda: composer.is_playing)
            except MoveCancelled:
                with self._ticked:
                    composer.rise()
                raise
            self._composer, self._slept_at = None, time.monotonic()
            self._robot.disable_motors()

    def attend(self, bearing: Callable[[], float | None]) -> None:
        def cue() -> None:
            try:
                # The microphones are in the head, which may be following a face.
                heard, head = bearing(), self.head_at(time.monotonic())[0]
                voice = None if heard is None else head + heard
                self.play(lambda held: gestures.attend(held, voice), self._closing, is_cue=True)
            except MoveCancelled:
                return
            except AssistantError as error:
                log.warning("No listening cue. %s", error)

        unattended(cue)

    def show_thinking(self, until: threading.Event) -> None:
        def rise_to_think() -> None:
            if not until.wait(THINK_AFTER_SECONDS):
                # A robot that cannot move is named when it is asked to.
                with suppress(RobotUnavailable, MoveCancelled):
                    self.rouse()

        self._thinking = (time.monotonic() + THINK_AFTER_SECONDS, until)
        if not self.is_awake and time.monotonic() > self._slept_at + JUST_ASLEEP_SECONDS:
            unattended(rise_to_think)

    def is_thinking(self) -> bool:
        return not self._thinking[1].is_set()

    def is_touched(self) -> bool:
        with suppress(RobotUnavailable, AssertionError):  # another thread may be connecting
            return (self.is_awake or self.was_lost) and self._following.is_an_antenna_pushed()
        return False

    def close(self) -> None:
        """It comes to rest first, so that it is left in the pose that it was asked for."""
        self._influences = Influences
        with self._ticked:
            if self._composer:
                self._composer.end_halt()
            self._ticked.wait_for(
                lambda: not self._composer or self._composer.is_still, CLOSE_SECONDS
            )
            self._closing.set()
            self._ticked.notify_all()
        if self._turn.acquire(timeout=1):  # one who lies down has yet to switch the motors off
            self._turn.release()
        self._loop.close()

    @contextmanager
    def _holding(self, cancel: threading.Event) -> Iterator[Composer]:
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while not self._turn.acquire(timeout=TICK_SECONDS):
            if cancel.is_set():
                raise MoveCancelled
            if time.monotonic() > deadline:
                raise RobotUnavailable("The robot daemon is stuck. Restart it.")
        try:
            yield self._take_hold(cancel)
        finally:
            self._turn.release()

    def _take_hold(self, cancel: threading.Event) -> Composer:
        """Switch the motors on, and rise if the robot was limp or asleep."""
        self._robot.connect()
        if cancel.is_set():  # connecting may have outlasted the wake
            raise MoveCancelled
        were_on = self._robot.motors_are_on()
        actual = Target(self._robot.angles(), self._robot.pose())
        self._robot.enable_motors()
        if (composer := self._composer) and self._following.is_as_left():
            if not self.reach.allows(composer.target.pose):  # it is still rising
                self._wait(composer, cancel, lambda: composer.is_playing)
            return composer
        needs_to_rise = self._was_mid_move or not (were_on and self.is_upright())
        with self._ticked:
            self._composer = fresh = Composer(self.reach, actual)
            if needs_to_rise:
                fresh.rise()
            self.was_lost = self._was_mid_move = False
            self._following = Following(self._robot, actual)
            self._unheard_seconds = 0.0
            self._ticked.notify_all()
        # Halted half way, it could neither hold still nor move on, so rising goes on regardless.
        self._wait(fresh, self._closing, lambda: fresh.is_playing and not cancel.is_set())
        if cancel.is_set():
            raise MoveCancelled
        return fresh

    def _wait(self, composer: Composer, cancel: threading.Event, busy: Callable[[], bool]) -> None:
        with self._ticked:
            while busy() and self._composer is composer and not self._closing.is_set():
                if cancel.is_set():
                    composer.halt()
                if not self._ticked.wait(STUCK_SECONDS):
                    raise RobotUnavailable("The robot daemon is stuck. Restart it.")
        if self._composer is not composer:
            raise self._why_let_go
        if cancel.is_set() or self._closing.is_set():
            with self._ticked:
                composer.halt()
            raise MoveCancelled

    def _tick_while_awake(self) -> float:
        favour_this_thread()
        with self._ticked:
            self._ticked.wait_for(lambda: self._composer or self._closing.is_set())
        due = ticked_at = time.monotonic()
        while (composer := self._composer) and not self._closing.is_set():
            due = max(due + TICK_SECONDS, time.monotonic())
            time.sleep(max(0, due - time.monotonic()))
            longest = LONGEST_TICK_SECONDS
            if composer.is_calm:
                longest, due = self._dawdle(composer), time.monotonic()
            seconds, ticked_at = time.monotonic() - ticked_at, time.monotonic()
            self._tick(min(max(seconds, 0.001), longest))
        return 0

    def _dawdle(self, composer: Composer) -> float:
        """A robot that only breathes needs few ticks. Returns the longest that this one may be."""
        with self._ticked:
            is_stirred = self._ticked.wait_for(
                lambda: not composer.is_calm, CALM_TICK_SECONDS - TICK_SECONDS
            )
        return TICK_SECONDS if is_stirred else CALM_TICK_SECONDS

    def _tick(self, seconds: float) -> None:
        if not (composer := self._composer):
            return
        was_playing = composer.is_playing
        try:
            has_news = self._robot.has_news()
            self._unheard_seconds = 0.0 if has_news else self._unheard_seconds + seconds
            if self._unheard_seconds > GONE_SECONDS:
                raise self._robot.unavailable()
            if self._unheard_seconds < STALLED_SECONDS:
                self._send_next(composer, seconds)
        except Exception as error:  # whoever waits for a move reports it
            if not isinstance(error, RobotUnavailable):
                log.exception("The motion loop failed in a way that should not happen.")
            if self._composer is composer:
                self._let_go(error, was_playing)
        with self._ticked:
            self._ticked.notify_all()

    def _let_go(self, cause: Exception, was_playing: bool) -> None:
        """A robot that another program moves is left to it, until the next request."""
        is_ours = not isinstance(cause, RobotInUse)
        self._why_let_go = (
            cause if isinstance(cause, RobotUnavailable) else self._robot.unavailable()
        )
        self._composer, self.was_lost, self._was_mid_move = None, is_ours, is_ours and was_playing

    def _send_next(self, composer: Composer, seconds: float) -> None:
        since, until = self._thinking
        thinking = time.monotonic() > since and not until.is_set()
        wanted = replace(self._influences(), thinking=thinking)
        with self._ticked:
            if self._composer is not composer:
                return
            was_playing, target = composer.is_playing, composer.tick(seconds, wanted)
            following = self._following
        if was_playing or target.pose != following.last.pose:
            following.send(target)
