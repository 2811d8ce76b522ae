"""Opens the camera, and starts what answers questions about its pictures."""

from functools import partial

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import RobotAttached
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.features.eyes.camera import Camera
from hey_reachy.features.eyes.checks import picture_from
from hey_reachy.features.eyes.feeds import RobotFeed
from hey_reachy.features.eyes.settings import EyeSettings
from hey_reachy.features.eyes.setup import ollama_vision_model, start_vision_server
from hey_reachy.features.eyes.sight import OllamaVision, Sight, VisionServer
from hey_reachy.features.eyes.tracking import FaceTracker
from hey_reachy.features.models.ollama_server import ensure_ollama
from hey_reachy.features.models.settings import ModelSettings
from hey_reachy.features.robot.connection import Robot
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import Children


class EyesFeature:
    camera: Camera
    tracker: FaceTracker
    sight: Sight

    def __init__(
        self,
        life: Lifetime,
        assets: Assets,
        settings: EyeSettings,
        models: ModelSettings,
        children: Children,
        robot: Robot,
    ) -> None:
        is_robots = robot.streams and not settings.reachy_camera
        feed = partial(RobotFeed, robot.media) if is_robots else None
        self.camera = life.keep(Camera(settings.reachy_camera, settings.look_seconds, feed))
        self.tracker = FaceTracker(self.camera, enabled=settings.face_track)
        self.sight = Sight(self.camera, VisionServer(settings.vision_server))
        if name := ollama_vision_model(settings):
            self.sight = Sight(self.camera, OllamaVision(models.ollama_host, name))
        with carrying_on():
            if name and "ollama" not in models.backends:
                ensure_ollama(assets, models, children, install=True)
            if not self.camera.is_off and (
                server := start_vision_server(assets, settings, children)
            ):
                life.before_ready(carrying_on()(server.wait_until_ready))
        life.on(RobotAttached, self.camera.choose_anew)
        life.probes["camera"] = partial(picture_from, self.camera)
