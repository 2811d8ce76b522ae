"""Wires what the robot does unasked: breathing, following a face, sleeping and greeting."""

import threading
from collections.abc import Callable
from contextlib import ExitStack

from hey_reachy.app.engines import Engines
from hey_reachy.body.attention import Attention
from hey_reachy.body.motion import Body
from hey_reachy.body.mover import Mover
from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import EventBus
from hey_reachy.core.settings import Settings
from hey_reachy.loop.worker import Worker
from hey_reachy.triggers.presence import PresenceTrigger


def bring_to_life(
    settings: Settings,
    engines: Engines,
    worker: Worker,
    events: EventBus,
    move_for: Callable[[str], str],
    stack: ExitStack,
) -> None:
    body, tracker = engines.body, engines.tracker
    assert isinstance(body, Body)

    def head_at(moment: float) -> tuple[float, float]:
        pose = body.pose_at(moment)
        return pose.yaw, pose.pitch

    attention = Attention(
        body,
        settings,
        engines.voice.loudness,
        tracker.gaze,
        lambda: worker.is_wanted,
        events.publish,
    )
    body.influences = attention.influences
    events.subscribe(attention)
    stack.callback(attention.close)
    tracker.start(lambda: body.is_awake and not settings.is_quiet_now(), head_at)
    stack.callback(tracker.close)
    if settings.idle_watch and not engines.sight.camera.is_off:
        presence = PresenceTrigger(settings, engines.sight, worker, move_for, events.publish)
        events.subscribe(presence)
        stack.callback(presence.close)


def lie_down(body: Mover) -> None:
    """Unless its daemon has gone, or it is asleep already."""
    if isinstance(body, Body) and (body.is_awake or body.was_lost):
        with carrying_on():
            body.sleep(threading.Event())
