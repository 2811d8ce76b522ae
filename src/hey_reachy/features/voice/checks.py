"""What `doctor` checks of the speaker and the voice."""

import shutil
import threading

import numpy as np

from hey_reachy.core.installation import command
from hey_reachy.core.running import SWITCHED_OFF, Running, Verdict
from hey_reachy.core.settings import is_none
from hey_reachy.features.robot.sound_cards import SoundCards
from hey_reachy.features.voice.settings import VoiceSettings
from hey_reachy.features.voice.setup import piper_voice
from hey_reachy.features.voice.sound import Sound
from hey_reachy.features.voice.speakers import Speaker, open_speaker
from hey_reachy.features.voice.synthesis import Piper
from hey_reachy.launcher.assets import Assets


def speaker(settings: VoiceSettings, running: Running) -> Verdict:
    if answer := running.probe("speaker"):
        return answer
    if is_none(settings.audio_out):
        return SWITCHED_OFF
    return sound_through(open_speaker(SoundCards(settings.reachy_audio_card), settings.audio_out))


def sound_through(device: Speaker) -> Verdict:
    if device.audible:
        device.play([Sound(np.zeros(1600, np.float32), 16_000)], threading.Event())
    return "ok", f"Sound goes to {device.name}."


def voice(assets: Assets, settings: VoiceSettings) -> Verdict:
    if is_none(settings.audio_out):
        return SWITCHED_OFF
    if voice := piper_voice(assets, settings):
        Piper(voice).synthesise("Hello.")
        return "ok", f"Piper speaks with {voice.name}."
    if shutil.which("espeak-ng"):
        return "warn", f"Piper's voice is missing, so espeak-ng speaks. Run {command('setup')}."
    return "fail", f"Neither Piper's voice nor espeak-ng is here. Run {command('setup')}."


CHECKS = (speaker, voice)
