"""What `doctor` checks of the microphone and of listening, and the page's trial of them."""

import math
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

import numpy as np

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import command
from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.core.settings import is_none
from hey_reachy.devices.ears.audio import BLOCK_SECONDS
from hey_reachy.devices.ears.kaldi import VoskModel
from hey_reachy.devices.ears.microphone import DEAD_SECONDS, ONLY_ZEROS, Microphone
from hey_reachy.devices.ears.mute import MuteSwitch
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.ears.setup import adapted_model, vosk_model, whisper_model
from hey_reachy.devices.ears.teaching import TaughtPhrases
from hey_reachy.devices.robot.feature import the_sound_cards
from hey_reachy.wiring.app import App, the_running_assistant

FAINT_DBFS, CLIPPED = -75.0, 0.99
LEVEL_SECONDS = 1.0
MUTED = "Muted. Unmute it on the page, or delete the file `muted` in the data folder."


def microphone(app: App) -> Verdict:
    settings = app.settings(EarSettings)
    if answer := the_running_assistant(app).probe("microphone"):
        return answer
    if is_none(settings.mic_dev):
        return SWITCHED_OFF
    mute = MuteSwitch(settings.reachy_data_dir)
    if mute.muted:
        return "warn", MUTED
    device = Microphone(the_sound_cards(app), settings.mic_dev, mute)
    try:
        name = device.find()
    except Unavailable as error:
        return "fail", f"{error} Plug in the robot, or set MIC_DEV (`none` to type requests)."
    with closing(device.blocks()) as blocks:
        return level_of(name, (float(np.abs(block).max()) for block in blocks))


def open_microphone(device: Microphone, settings: EarSettings, mute: MuteSwitch) -> Verdict:
    """The one that a running assistant listens to."""

    def peaks() -> Iterator[float]:
        while True:
            time.sleep(BLOCK_SECONDS)
            yield device.level or 0.0

    if is_none(settings.mic_dev):
        return SWITCHED_OFF
    if mute.muted:
        return "warn", MUTED
    if device.level is None:
        return "fail", f"No sound comes. Plug in the robot, set MIC_DEV, or run {command('setup')}."
    return level_of("The microphone", peaks())


def level_of(name: str, peaks: Iterator[float]) -> Verdict:
    """It takes a second of blocks, and longer only while they are all zeros."""
    first = next(filter(None, islice(peaks, round(DEAD_SECONDS / BLOCK_SECONDS))), 0.0)
    if not first:
        return "fail", f"{name} {ONLY_ZEROS}"
    heard = [first, *islice(peaks, round(LEVEL_SECONDS / BLOCK_SECONDS))]
    dbfs = 20 * math.log10(max(heard))
    if float(np.median(heard)) >= CLIPPED:
        return "warn", f"{name} is so loud that it clips. Lower its gain in alsamixer."
    if dbfs < FAINT_DBFS:
        remedy = "Speak, or raise its gain in alsamixer."
        return "warn", f"{name} is faint, at {dbfs:.0f} dBFS. {remedy}"
    return "ok", f"{name} gives sound, up to {dbfs:.0f} dBFS."


def listening(app: App) -> Verdict:
    assets, settings = app.assets, app.settings(EarSettings)
    if is_none(settings.mic_dev):
        return SWITCHED_OFF
    if (folder := vosk_model(assets, settings)) is None:
        return "fail", f"Vosk's model is missing. Run {command('setup')}, or set VOSK_MODEL."
    TaughtPhrases(settings.reachy_data_dir).phrase(settings.wake_phrase).checked(VoskModel(folder))
    if settings.transcriber == "whisper":
        from hey_reachy.devices.ears.whisper import Whisper

        if (folder := whisper_model(assets, settings)) is None:
            remedy = f"Run {command('setup')}."
            return "warn", f"Whisper's model is missing, so Vosk transcribes. {remedy}"
        if not (adapted := adapted_model(assets, settings)):
            return "warn", f"Whisper is not yet adapted to rooms. Run {command('setup')}."
        for each in {folder, adapted}:
            Whisper(each)
    return "ok", f"Vosk can hear {settings.wake_phrase!r}."


def try_settings(app: App, changed: frozenset[str]) -> None:
    settings = app.settings(EarSettings)
    if "WAKE_PHRASE" in changed:
        phrase = TaughtPhrases(settings.reachy_data_dir).phrase(settings.wake_phrase)
        if folder := vosk_model(app.assets, settings):
            phrase.checked(VoskModel(folder))
    if "MIC_DEV" in changed and settings.mic_dev and not is_none(settings.mic_dev):
        the_sound_cards(app).find("input", settings.mic_dev)
