"""Starts the motion loop. While the assistant runs, it also breathes, follows faces and sleeps."""

import threading
from functools import partial

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.body.idle import IdleBehaviour
from hey_reachy.features.body.layers import Influences
from hey_reachy.features.body.motion import Body
from hey_reachy.features.body.mover import Mover, StillBody
from hey_reachy.features.body.pushes import Pushes
from hey_reachy.features.body.reach import Reach
from hey_reachy.features.body.settings import BodySettings
from hey_reachy.features.eyes.tracking import FaceTracker
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.robot.connection import Robot
from hey_reachy.features.voice.speech import Voice

CAMERA_RETRY_SECONDS = 3.0


class BodyFeature:
    mover: Mover
    reach: Reach
    pushes: Pushes

    def __init__(
        self,
        life: Lifetime,
        mode: Mode,
        settings: BodySettings,
        robot: Robot,
        voice: Voice,
        tracker: FaceTracker,
        queue: Queue,
    ) -> None:
        def influences() -> Influences:
            if settings.is_quiet_now() or not mode.is_live:
                return Influences(loudness=voice.loudness())
            return Influences(settings.breathing, loudness=voice.loudness(), gaze=tracker.gaze())

        def follow_faces() -> float:
            return tracker.look(
                body.head_at, may_look=body.is_awake and not settings.is_quiet_now()
            )

        self.reach, self.mover = Reach(), StillBody()
        self.pushes = Pushes(lambda: self.mover.is_touched(), lambda: queue.is_ringing)
        if mode.dry_run:
            return
        self.mover = body = life.keep(Body(robot, influences))
        if mode.is_live:
            life.on_stop(partial(_lie_down, body, life))
            is_lively = settings.breathing or tracker.enabled
            idle = IdleBehaviour(body, settings, queue, life.publish, is_lively=is_lively)
            life.subscribe(idle.notice)
            life.repeat("The idle body", idle.step)
            if tracker.can_see:
                life.repeat("Face tracking", follow_faces, retry_seconds=CAMERA_RETRY_SECONDS)


def _lie_down(body: Body, life: Lifetime) -> None:
    """After Ctrl-C, unless its daemon has gone, or it is asleep already."""
    if life.was_interrupted and (body.is_awake or body.was_lost):
        with carrying_on():
            body.sleep(threading.Event())
