"""The page's routes for the voice, the volume and the speaker."""

import io
from dataclasses import replace
from typing import Annotated, Any

import soundfile
from fastapi import APIRouter, Body, Response

from hey_reachy.core.errors import UsageError
from hey_reachy.core.serving import Name
from hey_reachy.core.settings import is_none
from hey_reachy.devices.robot.feature import the_sound_cards
from hey_reachy.devices.voice.settings import VoiceSettings
from hey_reachy.devices.voice.setup import PIPER_NAME, fetch_piper_voice, installed_voices
from hey_reachy.devices.voice.sound import Volume
from hey_reachy.devices.voice.speakers import open_speaker
from hey_reachy.devices.voice.synthesis import Piper
from hey_reachy.launcher.assets import Assets
from hey_reachy.wiring.app import App
from hey_reachy.words.locale import reply

# Megabytes. All three are made from recordings in the public domain.
OFFERED_VOICES = {"en_US-ljspeech-medium": 64, "en_US-john-medium": 64, "en_GB-cori-high": 114}


def add_routes(app: App, api: APIRouter, volume: Volume) -> None:
    @api.get("/voice")
    def choices() -> dict[str, Any]:
        voices = OFFERED_VOICES | dict.fromkeys(installed_voices(app.assets), 0)
        speakers = the_sound_cards(app).names("output")
        return {"megabytes": voices, "volume": volume.percent, "speakers": speakers}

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


def try_settings(app: App, changed: frozenset[str]) -> None:
    settings = app.settings(VoiceSettings)
    if "PIPER_VOICE" in changed:
        Piper(fetch_piper_voice(_asked(app.assets), settings))
    if "AUDIO_OUT" in changed and settings.audio_out and not is_none(settings.audio_out):
        open_speaker(the_sound_cards(app), settings.audio_out)


def _asked(assets: Assets) -> Assets:
    """The owner has chosen the voice from a list that gives its size."""
    return replace(assets, consent=replace(assets.consent, assume_yes=True))
