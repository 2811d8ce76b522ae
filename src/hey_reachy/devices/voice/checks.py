"""What `doctor` checks of the speaker and the voice."""

import shutil
import threading

import numpy as np

from hey_reachy.core.installation import command
from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.core.settings import is_none
from hey_reachy.devices.robot.feature import the_sound_cards
from hey_reachy.devices.voice.settings import VoiceSettings
from hey_reachy.devices.voice.setup import piper_voice
from hey_reachy.devices.voice.sound import Sound
from hey_reachy.devices.voice.speakers import Speaker, open_speaker
from hey_reachy.devices.voice.synthesis import Piper
from hey_reachy.wiring.app import App, the_running_assistant


def speaker(app: App) -> Verdict:
    settings = app.settings(VoiceSettings)
    if answer := the_running_assistant(app).probe("speaker"):
        return answer
    if is_none(settings.audio_out):
        return SWITCHED_OFF
    return sound_through(open_speaker(the_sound_cards(app), settings.audio_out))


def sound_through(device: Speaker) -> Verdict:
    if device.audible:
        device.play([Sound(np.zeros(1600, np.float32), 16_000)], threading.Event())
    return "ok", f"Sound goes to {device.name}."


def voice(app: App) -> Verdict:
    if is_none((settings := app.settings(VoiceSettings)).audio_out):
        return SWITCHED_OFF
    if voice := piper_voice(app.assets, settings):
        Piper(voice).synthesise("Hello.")
        return "ok", f"Piper speaks with {voice.name}."
    if shutil.which("espeak-ng"):
        return "warn", f"Piper's voice is missing, so espeak-ng speaks. Run {command('setup')}."
    return "fail", f"Neither Piper's voice nor espeak-ng is here. Run {command('setup')}."
