"""Starts the motion loop. While the assistant runs, it also breathes, follows faces and sleeps."""

import threading

from fastapi import APIRouter

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.serving import Name
from hey_reachy.core.settings import Settings
from hey_reachy.devices.body.composer import Influences
from hey_reachy.devices.body.dances import DanceSkills, dance_names
from hey_reachy.devices.body.idle import IdleBehaviour
from hey_reachy.devices.body.motion import Body
from hey_reachy.devices.body.mover import Mover, Pushes
from hey_reachy.devices.body.settings import BodySettings
from hey_reachy.devices.body.skills import BodySkills
from hey_reachy.devices.body.status import StatusSkills
from hey_reachy.devices.eyes.feature import the_camera, the_face_tracker
from hey_reachy.devices.player.feature import the_player
from hey_reachy.devices.robot.feature import the_robot
from hey_reachy.devices.voice.feature import the_voice, the_volume
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.queue.request import Request, Task
from hey_reachy.wiring.app import App, Feature, Part

CAMERA_RETRY_SECONDS = 3.0


@Part
def the_body(app: App) -> Mover:
    def influences() -> Influences:
        loudness = the_voice(app).loudness()
        if app.is_quiet_now() or not app.mode.is_live:
            return Influences(loudness=loudness)
        breathing = app.settings(BodySettings).breathing
        return Influences(breathing, loudness=loudness, gaze=the_face_tracker(app).gaze())

    def lie_down() -> None:
        """After Ctrl-C, unless its daemon has gone, or it is asleep already."""
        if app.whole.was_interrupted and (body.is_awake or body.was_lost):
            with carrying_on():
                body.sleep(threading.Event())

    if app.mode.dry_run:
        return Mover()
    body = app.keep(Body(the_robot(app), influences))
    if app.mode.is_live:
        app.on_stop(lie_down)
    return body


@Part
def _idling(app: App) -> None:
    if not (app.mode.is_live and isinstance(body := the_body(app), Body)):
        return

    def follow_faces() -> float:
        return tracker.look(body.head_at, may_look=body.is_awake and not app.is_quiet_now())

    settings, tracker, queue = app.settings(BodySettings), the_face_tracker(app), the_queue(app)
    is_lively = settings.breathing or tracker.enabled
    idle = IdleBehaviour(body, settings, queue, app.publish, app.is_quiet_now, is_lively=is_lively)
    app.subscribe(idle.notice)
    app.repeat("The idle body", idle.step)
    if not the_camera(app).is_off:
        app.repeat("Face tracking", follow_faces, retry_seconds=CAMERA_RETRY_SECONDS)


@Part
def the_pushes(app: App) -> Pushes:
    return Pushes(lambda: the_body(app).is_touched(), lambda: the_queue(app).is_ringing)


def _body_skills(app: App) -> BodySkills:
    return BodySkills(the_body(app), the_camera(app), the_face_tracker(app), app.is_quiet_now)


def _status_skills(app: App) -> StatusSkills:
    return StatusSkills(
        the_robot(app), the_face_tracker(app), the_volume(app), app.settings(Settings)
    )


def _add_routes(app: App, api: APIRouter) -> None:
    api.get("/dances")(lambda: dict.fromkeys(dance_names(), ""))

    @api.post("/dances")
    def play(name: Name) -> None:
        the_queue(app).submit(Request("text", name, Task.of_call("dance", move=name)))


BODY = Feature(
    parts=[the_body, _idling],
    skills={
        BodySkills: _body_skills,
        DanceSkills: lambda app: DanceSkills(the_body(app), the_player(app)),
        StatusSkills: _status_skills,
    },
    routes=[_add_routes],
)
