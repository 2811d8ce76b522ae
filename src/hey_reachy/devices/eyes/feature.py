"""Opens the camera, and starts what answers questions about its pictures."""

import logging
from functools import partial

from fastapi import APIRouter, Response

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import RobotAttached
from hey_reachy.devices.eyes import checks
from hey_reachy.devices.eyes.camera import Camera
from hey_reachy.devices.eyes.clips import Clips, ClipStore
from hey_reachy.devices.eyes.feeds import RobotFeed
from hey_reachy.devices.eyes.settings import ClipSettings, EyeSettings
from hey_reachy.devices.eyes.setup import name_downloads, ollama_vision_model, start_vision_server
from hey_reachy.devices.eyes.sight import Sight
from hey_reachy.devices.eyes.skills import EyeSkills
from hey_reachy.devices.eyes.tracking import FaceTracker
from hey_reachy.devices.robot.feature import the_robot
from hey_reachy.pipeline.models.ollama_server import ensure_ollama
from hey_reachy.pipeline.models.settings import ModelSettings
from hey_reachy.wiring.app import App, Feature, Part, the_children

log = logging.getLogger(__name__)


@Part
def the_camera(app: App) -> Camera:
    settings, robot = app.settings(EyeSettings), the_robot(app)
    feed = partial(RobotFeed, robot.media) if robot.streams and not settings.reachy_camera else None
    camera = app.keep(Camera(settings.reachy_camera, settings.look_seconds, feed))
    app.on(RobotAttached, camera.choose_anew)
    app.whole.probes["camera"] = partial(checks.picture_from, camera)
    return camera


@Part
def _the_last_tracking(app: App) -> dict[bool, bool]:
    """By FACE_TRACK, so that "stop following me" holds through a change of any other setting."""
    return {}


@Part
def the_face_tracker(app: App) -> FaceTracker:
    settings, last = app.settings(EyeSettings), _the_last_tracking(app)
    may_track = "face_track" in settings.model_fields_set or not app.assets.is_for_a_slow_machine
    usual = settings.face_track and may_track
    tracker = FaceTracker(the_camera(app), enabled=last.get(usual, usual))
    last.clear()
    app.on_close(lambda: last.update({usual: tracker.enabled}))
    return tracker


@Part
def the_sight(app: App) -> Sight:
    settings, camera, children = app.settings(EyeSettings), the_camera(app), the_children(app)
    name = ollama_vision_model(settings)
    with carrying_on():
        if name and "ollama" not in (models := app.settings(ModelSettings)).backends:
            ensure_ollama(app.assets, models, children, install=True)
        if not camera.is_off and (server := start_vision_server(app.assets, settings, children)):
            app.before_ready(carrying_on()(server.wait_until_ready))
    if name:
        return Sight(camera, app.settings(ModelSettings).ollama_host, name)
    return Sight(camera, settings.vision_server)


@Part
def the_clips(app: App) -> Clips | None:
    settings = app.settings(ClipSettings)
    is_wanted = (settings.video_clips or settings.s3_bucket) and not app.mode.dry_run
    if not is_wanted or the_camera(app).is_off:
        return None
    log.info("Clips: every wake and arrival is filmed.")
    app.subscribe(clips := app.keep(Clips(settings, the_camera(app), ClipStore(settings))))
    return clips


def _add_routes(app: App, api: APIRouter) -> None:
    @api.get("/camera")
    def picture() -> Response:
        return Response(the_camera(app).fresh_frame().jpeg(), media_type="image/jpeg")


EYES = Feature(
    parts=[the_face_tracker, the_sight, the_clips],
    skills={EyeSkills: lambda app: EyeSkills(the_sight(app), app.mode)},
    routes=[_add_routes],
    checks=[checks.camera, checks.vision, checks.clips],
    downloads=[name_downloads],
)
