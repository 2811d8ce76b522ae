"""Builds the engines. One that lacks a part says so, and does without."""

import logging
import shutil
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial

from hey_reachy.app.mode import Mode
from hey_reachy.body.emotions import Emotion, load_emotions
from hey_reachy.body.layers import Influences
from hey_reachy.body.motion import Body
from hey_reachy.body.mover import Mover, StillBody
from hey_reachy.body.robot import Robot
from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import carrying_on
from hey_reachy.core.settings import Settings, is_none
from hey_reachy.core.sound_devices import SoundCards
from hey_reachy.ears.dictation import Patience
from hey_reachy.ears.kaldi import VoskModel
from hey_reachy.ears.listener import Listener
from hey_reachy.ears.microphone import Microphone
from hey_reachy.ears.mute import MuteSwitch
from hey_reachy.ears.phrase import Phrase
from hey_reachy.ears.recogniser import Recogniser, VoskRecogniser
from hey_reachy.ears.robot_microphone import RobotMicrophone
from hey_reachy.ears.transcriber import Transcriber
from hey_reachy.ears.vocabulary import HINTS
from hey_reachy.eyes.camera import Camera
from hey_reachy.eyes.feeds import RobotFeed
from hey_reachy.eyes.sight import OllamaVision, Sight, VisionServer
from hey_reachy.eyes.tracking import FaceTracker
from hey_reachy.lake.choice import open_lake
from hey_reachy.lake.queries import Lake
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.children import Children
from hey_reachy.launcher.services import start_services
from hey_reachy.launcher.vision_setup import ollama_vision_model
from hey_reachy.voice.speakers import DeviceSpeaker, RobotSpeaker, Speaker, open_speaker
from hey_reachy.voice.speech import Voice
from hey_reachy.voice.synthesis import Espeak, Piper, Synthesiser
from hey_reachy.voice.volume import Volume

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Engines:
    ollama_model: str
    daemon: Address
    children: Children
    mute: MuteSwitch
    microphone: Microphone
    speaker: Speaker | None
    voice: Voice
    sight: Sight
    tracker: FaceTracker
    robot: Robot
    body: Mover
    emotions: dict[str, Emotion]
    lake: Lake


def start_engines(assets: Assets, mode: Mode, stack: ExitStack) -> Engines:
    settings = assets.settings
    sight, cards = _sight(settings), SoundCards(settings.reachy_audio_card)
    stack.callback(sight.camera.close)
    children = stack.enter_context(closing(Children(settings, may_adopt=mode.is_live)))
    services = start_services(assets, children, robot=not mode.dry_run, simulate=mode.simulate)
    is_silent = mode.dry_run or is_none(settings.audio_out)
    synthesisers = [] if is_silent else _synthesisers(assets)
    emotions = _emotions(assets)
    services.wait()
    daemon = services.daemon.address
    robot = stack.enter_context(closing(Robot(daemon, mode.lent_robot)))
    if not mode.dry_run:
        with carrying_on("Everything else still works."):
            robot.connect()
        if not (daemon.is_local or robot.streams):
            log.warning(
                "The robot's microphone, speaker and camera cannot be used from here, so this "
                "machine's stand in. docs/robots.md says what they need."
            )
    if robot.streams and not settings.reachy_camera:
        sight.camera.feed = partial(RobotFeed, robot.media)
    is_robots = robot.streams and not (settings.mic_dev or settings.reachy_audio_card)
    mute = MuteSwitch(settings.mute_marker)
    microphone = Microphone(
        RobotMicrophone(robot.media) if is_robots else cards, settings.mic_dev, mute
    )

    def take_up_the_robots_devices() -> None:
        microphone.choose_anew()
        sight.camera.choose_anew()
        robot.connect()

    children.on_replaced = take_up_the_robots_devices
    speaker = None if is_silent else _speaker(settings, cards, robot)
    volume = Volume(None if mode.dry_run else settings.reachy_data_dir / "volume.json")
    voice = Voice(synthesisers, speaker, volume)
    body: Mover = StillBody()
    if not mode.dry_run:
        body = moving = stack.enter_context(closing(Body(robot)))
        moving.influences = lambda: Influences(loudness=voice.loudness())
    tracker = FaceTracker(sight.camera, enabled=settings.face_track)
    parts = (mute, microphone, speaker, voice, sight, tracker, robot, body, emotions)
    return Engines(services.ollama_model, daemon, children, *parts, open_lake(settings))


def build_listener(assets: Assets) -> Listener:
    settings = assets.settings
    model = VoskModel(assets.fetch_vosk_model())
    phrase = Phrase.checked(settings.wake_phrase, model)
    recogniser: Recogniser = VoskRecogniser(model)
    if settings.transcriber == "whisper":
        from hey_reachy.ears.whisper import Whisper  # its libraries alone take 60 MB

        with carrying_on("Until then Vosk transcribes, with more mistakes."):
            hints = f"{HINTS} {settings.speech_hints}".strip()
            recogniser = Whisper(assets.fetch_whisper_model(), hints)
    patience = Patience(settings.listen_seconds, settings.end_pause_seconds)
    return Listener(model, Transcriber(recogniser), phrase, settings.wake_sensitivity, patience)


def _synthesisers(assets: Assets) -> list[Synthesiser]:
    synthesisers: list[Synthesiser] = []
    with carrying_on("Until then espeak-ng speaks, if it is installed."):
        synthesisers.append(Piper(assets.fetch_piper_voice()))
    if shutil.which("espeak-ng"):
        synthesisers.append(Espeak())
    return synthesisers


def _speaker(settings: Settings, cards: SoundCards, robot: Robot) -> Speaker:
    is_robots = robot.streams and not (settings.audio_out or settings.reachy_audio_card)
    with carrying_on("Until then replies are only printed."):
        speaker = (
            RobotSpeaker(robot.media) if is_robots else open_speaker(cards, settings.audio_out)
        )
        log.info("Speaker: %s.", speaker.name)
        return speaker
    return DeviceSpeaker(cards, settings.audio_out, is_present=False)


def _sight(settings: Settings) -> Sight:
    camera = Camera(settings.reachy_camera, settings.look_seconds)
    if name := ollama_vision_model(settings):
        return Sight(camera, OllamaVision(settings.ollama_host, name))
    return Sight(camera, VisionServer(settings.vision_server))


def _emotions(assets: Assets) -> dict[str, Emotion]:
    folder = None
    with carrying_on():
        folder = assets.fetch_emotions(again=False)
    return load_emotions(folder)
