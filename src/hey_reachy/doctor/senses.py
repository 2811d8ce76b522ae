"""The checks of hearing, speaking and seeing."""

import asyncio
import math
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

import numpy as np

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import command
from hey_reachy.core.settings import is_none
from hey_reachy.doctor.exam import SWITCHED_OFF, Exam, Result
from hey_reachy.ears.audio import BLOCK_SECONDS
from hey_reachy.ears.kaldi import VoskModel
from hey_reachy.ears.microphone import DEAD_SECONDS, ONLY_ZEROS, Microphone
from hey_reachy.ears.mute import MuteSwitch
from hey_reachy.ears.phrase import Phrase
from hey_reachy.eyes.camera import Camera, Frame
from hey_reachy.eyes.sight import Sight, VisionServer
from hey_reachy.launcher import vision_setup
from hey_reachy.launcher.language_model import OLLAMA_ERRORS, LanguageModels
from hey_reachy.launcher.processes import probe
from hey_reachy.voice.sound import Sound
from hey_reachy.voice.speakers import Speaker, open_speaker
from hey_reachy.voice.synthesis import Piper

FAINT_DBFS, CLIPPED = -75.0, 0.99
LEVEL_SECONDS = 1.0
MUTED: Result = (
    "warn",
    "Muted. Unmute it on the page, or delete the file `muted` in the data folder.",
)


def microphone(exam: Exam) -> Result:
    if answer := exam.ask_running("microphone"):
        return answer
    if is_none(exam.settings.mic_dev):
        return SWITCHED_OFF
    mute = MuteSwitch(exam.settings.mute_marker)
    if mute.muted:
        return MUTED
    device = Microphone(exam.cards, exam.settings.mic_dev, mute)
    try:
        name = device.find()
    except Unavailable as error:
        return "fail", f"{error} Plug in the robot, or set MIC_DEV (`none` to type requests)."
    with closing(device.blocks()) as blocks:
        return level_of(name, (float(np.abs(block).max()) for block in blocks))


def level_of(name: str, peaks: Iterator[float]) -> Result:
    """It takes a second of blocks, and longer only while they are all zeros."""
    first = next(filter(None, islice(peaks, round(DEAD_SECONDS / BLOCK_SECONDS))), 0.0)
    if not first:
        return "fail", f"{name} {ONLY_ZEROS}"
    heard = [first, *islice(peaks, round(LEVEL_SECONDS / BLOCK_SECONDS))]
    dbfs = 20 * math.log10(max(heard))
    if float(np.median(heard)) >= CLIPPED:
        return "warn", f"{name} is so loud that it clips. Lower its gain in alsamixer."
    if dbfs < FAINT_DBFS:
        return (
            "warn",
            f"{name} is faint, at {dbfs:.0f} dBFS. Speak, or raise its gain in alsamixer.",
        )
    return "ok", f"{name} gives sound, up to {dbfs:.0f} dBFS."


def listening(exam: Exam) -> Result:
    if is_none(exam.settings.mic_dev):
        return SWITCHED_OFF
    if (folder := exam.assets.vosk_model()) is None:
        return "fail", f"Vosk's model is missing. Run {command('setup')}, or set VOSK_MODEL."
    Phrase.checked(exam.settings.wake_phrase, VoskModel(folder))
    if exam.settings.transcriber == "whisper":
        from hey_reachy.ears.whisper import Whisper

        if (folder := exam.assets.whisper_model()) is None:
            return (
                "warn",
                f"Whisper's model is missing, so Vosk transcribes. Run {command('setup')}.",
            )
        Whisper(folder, hints="")
    return "ok", f"Vosk can hear {exam.settings.wake_phrase!r}."


def speaker(exam: Exam) -> Result:
    if answer := exam.ask_running("speaker"):
        return answer
    if is_none(exam.settings.audio_out):
        return SWITCHED_OFF
    return sound_through(open_speaker(exam.cards, exam.settings.audio_out))


def sound_through(device: Speaker) -> Result:
    if device.audible:
        device.play([Sound(np.zeros(1600, np.float32), 16_000)], threading.Event())
    return "ok", f"Sound goes to {device.name}."


def voice(exam: Exam) -> Result:
    if is_none(exam.settings.audio_out):
        return SWITCHED_OFF
    if voice := exam.assets.piper_voice():
        Piper(voice).synthesise("Hello.")
        return "ok", f"Piper speaks with {voice.name}."
    if shutil.which("espeak-ng"):
        return "warn", f"Piper's voice is missing, so espeak-ng speaks. Run {command('setup')}."
    return "fail", f"Neither Piper's voice nor espeak-ng is here. Run {command('setup')}."


def camera(exam: Exam) -> Result:
    if answer := exam.ask_running("camera"):
        return answer
    with closing(Camera(exam.settings.reachy_camera, exam.settings.look_seconds)) as device:
        return picture_from(device)


def picture_from(device: Camera) -> Result:
    if device.is_off:
        return SWITCHED_OFF
    return "ok", f"Took a picture of {len(device.fresh_frame().jpeg()) // 1000} kB."


def vision(exam: Exam) -> Result:
    settings = exam.settings
    if is_none(settings.reachy_camera):
        return SWITCHED_OFF
    if name := vision_setup.ollama_vision_model(settings):
        try:
            sees = LanguageModels(exam.assets).client(10).show(name).capabilities or []
        except OLLAMA_ERRORS as error:
            return "fail", f"Ollama cannot show {name} ({error}). Run `ollama pull {name}`."
        if "vision" not in sees:
            return "fail", f"{name} cannot see. Set OLLAMA_VISION_MODEL to a vision model."
        return "ok", f"Ollama has {name}."
    if not (settings.cosmos_url or probe(settings.vision_server, "/health")):
        if not (vision_setup.libraries_installed() and vision_setup.vision_model(exam.assets)):
            return "warn", f"Not installed, so the robot cannot see. Run {command('setup')}."
        if server := vision_setup.start_vision_server(exam.assets, exam.children):
            server.wait_until_ready()
    grey, began = Frame(np.full((64, 64, 3), 128, np.uint8), 0), time.monotonic()
    sight = Sight(Camera("none", 1), VisionServer(settings.vision_server))
    asyncio.run(sight.answer("Which colour is this? Answer in one word.", grey))
    return "ok", f"It answered about a picture in {time.monotonic() - began:.0f} s."
