"""Finds and fetches Piper's voices."""

import re
from functools import partial
from pathlib import Path

from hey_reachy.core.errors import UsageError
from hey_reachy.core.settings import is_none
from hey_reachy.devices.voice.settings import VoiceSettings
from hey_reachy.devices.voice.synthesis import Piper
from hey_reachy.launcher import hub
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.downloads import download
from hey_reachy.launcher.setup import Setup
from hey_reachy.pipeline.profiles.profile import Shelf
from hey_reachy.pipeline.profiles.settings import ProfileSettings
from hey_reachy.wiring.app import App

PIPER_REPO = "rhasspy/piper-voices"
PIPER_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]+)_[A-Z]+)-(?P<name>\w+)-(?P<quality>\w+)")
QUICK_VOICE = "en_US-kathleen-low"  # at 16 kHz, it makes 27% fewer samples than a medium one
QUICK_MARK = "quick-voice"
SLOWEST_PACE = 0.8  # seconds of work for a second of speech. From 1, speech has gaps


def name_downloads(app: App, setup: Setup) -> None:
    assets, settings = app.assets, app.settings(VoiceSettings)
    profiles = app.settings(ProfileSettings)
    if is_none(settings.audio_out):
        return
    setup.need("Voice", partial(fetch_piper_voice, assets, settings))
    if "piper_voice" not in settings.model_fields_set:
        setup.offer("A voice to suit this machine", partial(fetch_to_suit, assets, settings))
    shelf = Shelf(profiles.reachy_data_dir, profiles.reachy_mini_external_profiles_directory)
    for name in filter(PIPER_NAME.fullmatch, {each.voice for each in shelf.read_all()[0]}):
        setup.offer(f"The voice {name}", partial(fetch_piper_voice, assets, settings, name))


def fetch_to_suit(assets: Assets, settings: VoiceSettings) -> Path:
    voice = fetch_piper_voice(assets, settings, settings.piper_voice)
    mark = assets.downloads / QUICK_MARK
    if Piper(voice).pace() > SLOWEST_PACE:
        voice = fetch_piper_voice(assets, settings, QUICK_VOICE)
        mark.touch()
    else:
        mark.unlink(missing_ok=True)
    return voice


def usual_voice(assets: Assets, settings: VoiceSettings) -> str:
    is_chosen = "piper_voice" in settings.model_fields_set
    return QUICK_VOICE if assets.find(QUICK_MARK) and not is_chosen else settings.piper_voice


def installed_voices(assets: Assets) -> list[str]:
    files = (*assets.hand_copied.glob("*.onnx"), *assets.downloads.glob("*.onnx"))
    return sorted({file.stem for file in files if PIPER_NAME.fullmatch(file.stem)})


def piper_voice(assets: Assets, settings: VoiceSettings, name: str = "") -> Path | None:
    voice = name or usual_voice(assets, settings)
    if PIPER_NAME.fullmatch(voice):
        return assets.find(f"{voice}.onnx")
    if (file := Path(voice).expanduser()).is_file():
        return file
    raise UsageError(
        f"PIPER_VOICE: {voice} is neither a file nor a name like en_US-ljspeech-medium."
    )


def fetch_piper_voice(assets: Assets, settings: VoiceSettings, name: str = "") -> Path:
    if found := piper_voice(assets, settings, name):
        return found
    voice = name or usual_voice(assets, settings)
    what = f"Piper's voice {voice}"
    assets.require_hub(what)
    folder = PIPER_NAME.sub(r"\g<language>/\g<locale>/\g<name>/\g<quality>", voice)
    files = hub.list_files(PIPER_REPO, (".onnx", ".onnx.json"), folder=folder)
    assets.consent.require_download(what, sum(file.size for file in files), assets.downloads)
    # The model comes last, so where it is, its small settings file is too.
    smallest_first = sorted(files, key=lambda file: file.size)
    download(what, smallest_first, assets.downloads, assets.consent.arrived)
    return assets.downloads / f"{voice}.onnx"
