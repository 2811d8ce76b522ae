"""What `doctor` checks of the camera, of vision, and of the bucket for clips."""

import asyncio
import time
from contextlib import closing

import numpy as np
from botocore.exceptions import BotoCoreError, ClientError

from hey_reachy.core.errors import VisionUnavailable
from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.core.settings import is_none
from hey_reachy.devices.eyes.camera import Camera, Frame
from hey_reachy.devices.eyes.clips import s3_client
from hey_reachy.devices.eyes.settings import ClipSettings, EyeSettings
from hey_reachy.devices.eyes.setup import ollama_vision_model, start_vision_server
from hey_reachy.devices.eyes.sight import Sight
from hey_reachy.pipeline.models.ollama_models import OLLAMA_ERRORS, LanguageModels
from hey_reachy.pipeline.models.settings import ModelSettings
from hey_reachy.wiring.app import App, the_children, the_running_assistant


def camera(app: App) -> Verdict:
    settings = app.settings(EyeSettings)
    if answer := the_running_assistant(app).probe("camera"):
        return answer
    with closing(Camera(settings.reachy_camera, settings.look_seconds)) as device:
        return picture_from(device)


def picture_from(device: Camera) -> Verdict:
    if device.is_off:
        return SWITCHED_OFF
    return "ok", f"Took a picture of {len(device.fresh_frame().jpeg()) // 1000} kB."


def vision(app: App) -> Verdict:
    assets, settings, models = app.assets, app.settings(EyeSettings), app.settings(ModelSettings)
    if is_none(settings.reachy_camera):
        return SWITCHED_OFF
    if name := ollama_vision_model(settings):
        try:
            sees = LanguageModels(assets, models).client(10).show(name).capabilities or []
        except OLLAMA_ERRORS as error:
            return "fail", f"Ollama cannot show {name} ({error}). Run `ollama pull {name}`."
        if "vision" not in sees:
            return "fail", f"{name} cannot see. Set OLLAMA_VISION_MODEL to a vision model."
        return "ok", f"Ollama has {name}."
    try:
        if server := start_vision_server(assets, settings, the_children(app)):
            server.wait_until_ready()
    except VisionUnavailable as error:  # the robot can do without, unless its owner named a server
        return ("fail" if settings.cosmos_url else "warn"), str(error)
    grey, began = Frame(np.full((64, 64, 3), 128, np.uint8), 0), time.monotonic()
    sight = Sight(Camera("none", 1), settings.vision_server)
    asyncio.run(sight.answer("Which colour is this? Answer in one word.", grey))
    return "ok", f"It answered about a picture in {time.monotonic() - began:.0f} s."


def clips(app: App) -> Verdict:
    settings = app.settings(ClipSettings)
    if not (bucket := settings.s3_bucket):
        return SWITCHED_OFF

    where = {"Bucket": bucket, "Key": f"{settings.robot_name}/doctor.txt"}
    try:
        s3 = s3_client(settings)
        s3.put_object(**where, Body=b"")
        s3.head_object(**where)
    except (BotoCoreError, ClientError) as error:
        return "fail", f"{error}. Clips need s3:PutObject and s3:GetObject on {bucket}."
    return "ok", f"Wrote and read {where['Key']} in {bucket}."
