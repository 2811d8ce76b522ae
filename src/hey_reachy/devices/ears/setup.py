"""Finds and fetches the models of Vosk and Whisper."""

import platform
import shutil
import tempfile
from functools import partial
from pathlib import Path

import psutil

from hey_reachy.core.errors import Unavailable, UsageError
from hey_reachy.core.installation import python_module
from hey_reachy.core.settings import is_none
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.launcher import hub
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.downloads import RemoteFile, download
from hey_reachy.launcher.processes import run_installer
from hey_reachy.launcher.setup import Setup
from hey_reachy.wiring.app import App

VOSK_NAME = "vosk-model-small-en-us-0.15"
VOSK_ARCHIVE = RemoteFile(
    f"https://alphacephei.com/vosk/models/{VOSK_NAME}.zip",
    f"{VOSK_NAME}.zip",
    41_205_931,
    "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
)

WHISPER_SIZES = ("tiny", "tiny.en", "base", "base.en", "small", "small.en")
FAST_CORES = 8  # "small" is nearly three times the work. A Jetson's many cores are slow ones.


def name_downloads(app: App, setup: Setup) -> None:
    assets, settings = app.assets, app.settings(EarSettings)
    if not is_none(settings.mic_dev):
        setup.need("Listening", partial(fetch_vosk_model, assets, settings))
        if settings.transcriber == "whisper":
            setup.need("Transcription", partial(fetch_whisper_model, assets, settings))


def vosk_model(assets: Assets, settings: EarSettings) -> Path | None:
    return settings.vosk_model or assets.find(VOSK_NAME)


def fetch_vosk_model(
    assets: Assets, settings: EarSettings, archive: RemoteFile = VOSK_ARCHIVE
) -> Path:
    if found := vosk_model(assets, settings):
        return found
    by_hand = f"Unzip {archive.url} into {assets.hand_copied}, or set VOSK_MODEL to its folder."
    if (source := assets.settings.model_source) != "auto":
        raise Unavailable(f"MODEL_SOURCE={source} does not download Vosk's model. {by_hand}")
    what, folder = "Vosk's model", assets.downloads
    assets.consent.require_download(what, archive.size, folder, 3 * archive.size)
    try:
        download(what, [archive], folder, assets.consent.arrived)
    except Unavailable as error:
        raise Unavailable(f"{error} {by_hand}") from error
    with tempfile.TemporaryDirectory(dir=folder) as unpacked:
        shutil.unpack_archive(folder / archive.name, unpacked)
        Path(unpacked, VOSK_NAME).replace(folder / VOSK_NAME)
    (folder / archive.name).unlink()
    return folder / VOSK_NAME


def whisper_choice(assets: Assets, settings: EarSettings) -> str:
    """The owner's, or else one that is here already, or else the largest that keeps up."""
    cores = psutil.cpu_count(logical=False) or 1
    is_fast = platform.machine() != "aarch64" and cores >= FAST_CORES
    suited = ("small.en", "base.en") if is_fast else ("base.en",)
    here = (size for size in suited if assets.find(f"whisper-{size}-ct2"))
    return settings.whisper_model or next(here, suited[0])


def whisper_model(assets: Assets, settings: EarSettings) -> Path | None:
    model = whisper_choice(assets, settings)
    if model in WHISPER_SIZES:
        return assets.find(f"whisper-{model}-ct2")
    if (folder := Path(model).expanduser()).joinpath("model.bin").is_file():
        return folder
    raise UsageError(
        f"WHISPER_MODEL: {model} is neither a CTranslate2 folder nor one of "
        f"{', '.join(WHISPER_SIZES)}."
    )


def fetch_whisper_model(assets: Assets, settings: EarSettings) -> Path:
    if found := whisper_model(assets, settings):
        return found
    name = f"whisper-{whisper_choice(assets, settings)}"
    what = f"The model {name}"
    assets.require_hub(what)
    files = hub.list_files(f"openai/{name}", (".json", "model.safetensors"))
    size = sum(file.size for file in files)
    assets.consent.require_download(what, size, assets.downloads, 2 * size)
    source, target = assets.downloads / f"{name}.source", assets.downloads / f"{name}-ct2"
    if not source.exists():
        hub.download_folder(what, files, source, assets.consent.arrived)
    converted = source / "converted"
    converted.mkdir(exist_ok=True)
    # In a process of its own, so that the memory for the weights goes back to the system.
    converter = python_module("hey_reachy.devices.ears.whisper_conversion")
    run_installer(name, [*converter, str(source), str(converted)])
    converted.replace(target)
    shutil.rmtree(source)
    return target
