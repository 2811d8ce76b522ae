"""The page's routes for the voice, the volume and the speaker."""

import io
from dataclasses import replace
from typing import Annotated, Any

import soundfile
from fastapi import APIRouter, Body, Response

from hey_reachy.core.chosen import Changed
from hey_reachy.core.errors import UsageError
from hey_reachy.core.serving import Name
from hey_reachy.core.settings import is_none
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Say
from hey_reachy.features.robot.sound_cards import SoundCards
from hey_reachy.features.voice.settings import VoiceSettings
from hey_reachy.features.voice.setup import PIPER_NAME, fetch_piper_voice, installed_voices
from hey_reachy.features.voice.speakers import open_speaker
from hey_reachy.features.voice.synthesis import Piper
from hey_reachy.features.voice.volume import Volume
from hey_reachy.language.locale import reply
from hey_reachy.launcher.assets import Assets

# Megabytes. All three are made from recordings in the public domain.
OFFERED_VOICES = {"en_US-ljspeech-medium": 64, "en_US-john-medium": 64, "en_GB-cori-high": 114}


def add_routes(
    api: APIRouter,
    assets: Assets,
    settings: VoiceSettings,
    volume: Volume,
    cards: SoundCards,
    queue: Queue,
) -> None:
    @api.get("/voice")
    def choices() -> dict[str, Any]:
        voices = OFFERED_VOICES | dict.fromkeys(installed_voices(assets), 0)
        return {"megabytes": voices, "volume": volume.percent, "speakers": cards.names("output")}

    @api.put("/volume")
    def set_volume(percent: Annotated[int, Body(embed=True)]) -> None:
        volume.set(percent)

    @api.post("/voice/sample")
    def sample(name: Name) -> Response:
        if not PIPER_NAME.fullmatch(name):
            raise UsageError("Choose one of the listed voices.")
        sound = Piper(fetch_piper_voice(_asked(assets), settings, name)).synthesise(reply("sample"))
        soundfile.write(wav := io.BytesIO(), sound.samples, sound.rate, format="WAV")
        return Response(wav.getvalue(), media_type="audio/wav")

    @api.post("/speaker/test")
    def test_speaker() -> None:
        queue.submit(Request("text", "", Say(reply("sample"))))


def try_settings(
    changed: Changed, assets: Assets, settings: VoiceSettings, cards: SoundCards
) -> None:
    if "PIPER_VOICE" in changed:
        Piper(fetch_piper_voice(_asked(assets), settings))
    if "AUDIO_OUT" in changed and settings.audio_out and not is_none(settings.audio_out):
        open_speaker(cards, settings.audio_out)


def _asked(assets: Assets) -> Assets:
    """The owner has chosen the voice from a list that gives its size."""
    return replace(assets, consent=replace(assets.consent, assume_yes=True))
