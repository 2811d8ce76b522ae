"""Loads the voice and finds the speaker, and lets the page and `doctor` try them."""

import io
import logging
import shutil
import threading
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
import soundfile
from fastapi import APIRouter, Body, Response

from hey_reachy.core.errors import UsageError, carrying_on
from hey_reachy.core.events import ProfileChanged
from hey_reachy.core.installation import command
from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.core.serving import Name
from hey_reachy.core.settings import is_none
from hey_reachy.core.wyoming import WyomingServer
from hey_reachy.devices.robot.feature import the_robot, the_sound_cards
from hey_reachy.devices.voice.choice import VoiceChoice
from hey_reachy.devices.voice.settings import VoiceSettings
from hey_reachy.devices.voice.setup import (
    PIPER_NAME,
    fetch_piper_voice,
    installed_voices,
    name_downloads,
    piper_voice,
    usual_voice,
)
from hey_reachy.devices.voice.skills import VoiceSkills
from hey_reachy.devices.voice.sound import Sound, Volume
from hey_reachy.devices.voice.speakers import DeviceSpeaker, RobotSpeaker, Speaker, open_speaker
from hey_reachy.devices.voice.speech import Voice
from hey_reachy.devices.voice.synthesis import Piper
from hey_reachy.launcher.assets import Assets
from hey_reachy.pipeline.profiles.feature import the_profile_choice
from hey_reachy.wiring.app import App, Feature, Part, the_running_assistant
from hey_reachy.words.locale import reply

log = logging.getLogger(__name__)

# Megabytes. All three are made from recordings in the public domain.
OFFERED_VOICES = {"en_US-ljspeech-medium": 64, "en_US-john-medium": 64, "en_GB-cori-high": 114}


@Part
def the_volume(app: App) -> Volume:
    return Volume(None if app.mode.dry_run else app.data_folder / "volume.json")


@Part
def the_voice(app: App) -> Voice:
    settings = app.settings(VoiceSettings)
    is_silent = app.mode.dry_run or is_none(settings.audio_out)
    choice = VoiceChoice(app.assets, settings, the_profile_choice(app), is_silent=is_silent)
    choice.synthesisers()  # now, so that the first reply need not wait for a profile's voice
    app.on(ProfileChanged, choice.synthesisers)
    device = None if is_silent else _find_speaker(app, settings)
    app.whole.probes["speaker"] = lambda: _sound_through(device) if device else SWITCHED_OFF
    return Voice(choice.synthesisers, device, the_volume(app))


def _find_speaker(app: App, settings: VoiceSettings) -> Speaker:
    cards, robot = the_sound_cards(app), the_robot(app)
    is_robots = robot.streams and not (settings.audio_out or settings.reachy_audio_card)
    with carrying_on("Until then replies are only printed."):
        device = RobotSpeaker(robot.media) if is_robots else open_speaker(cards, settings.audio_out)
        log.info("Speaker: %s.", device.name)
        return device
    return DeviceSpeaker(cards, settings.audio_out, is_present=False)


def _add_routes(app: App, api: APIRouter) -> None:
    volume = the_volume(app)

    @api.get("/voice")
    def choices() -> dict[str, Any]:
        voices = OFFERED_VOICES | dict.fromkeys(installed_voices(app.assets), 0)
        speakers = the_sound_cards(app).names("output")
        usual = usual_voice(app.assets, app.settings(VoiceSettings))
        return {"megabytes": voices, "usual": usual, "volume": volume.percent, "speakers": speakers}

    @api.put("/volume")
    def set_volume(percent: Annotated[int, Body(embed=True)]) -> None:
        volume.set(percent)

    @api.post("/voice/sample")
    def sample(name: Name) -> Response:
        if not PIPER_NAME.fullmatch(name):
            raise UsageError("Choose one of the listed voices.")
        voice = fetch_piper_voice(_asked(app.assets), app.settings(VoiceSettings), name)
        sound = Piper(voice).synthesise(reply("sample"))
        soundfile.write(wav := io.BytesIO(), sound.samples, sound.rate, format="WAV")
        return Response(wav.getvalue(), media_type="audio/wav")


def _try_settings(app: App, changed: frozenset[str]) -> None:
    settings = app.settings(VoiceSettings)
    if "PIPER_VOICE" in changed:
        Piper(fetch_piper_voice(_asked(app.assets), settings))
    if "WYOMING_TTS_URL" in changed and settings.wyoming_tts_url:
        WyomingServer(settings.wyoming_tts_url).require("tts")
    if "AUDIO_OUT" in changed and settings.audio_out and not is_none(settings.audio_out):
        open_speaker(the_sound_cards(app), settings.audio_out)


def _asked(assets: Assets) -> Assets:
    """The owner has chosen the voice from a list that gives its size."""
    return replace(assets, consent=replace(assets.consent, assume_yes=True))


def speaker(app: App) -> Verdict:
    settings = app.settings(VoiceSettings)
    if not (the_volume(app).percent or is_none(settings.audio_out)):
        return "warn", "The volume is 0, so nothing can be heard."
    if answer := the_running_assistant(app).probe("speaker"):
        return answer
    if is_none(settings.audio_out):
        return SWITCHED_OFF
    return _sound_through(open_speaker(the_sound_cards(app), settings.audio_out))


def _sound_through(device: Speaker) -> Verdict:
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


VOICE = Feature(
    parts=[the_voice],
    skills={VoiceSkills: lambda app: VoiceSkills(the_volume(app))},
    routes=[_add_routes],
    checks=[speaker, voice],
    downloads=[name_downloads],
    trials=[_try_settings],
)
