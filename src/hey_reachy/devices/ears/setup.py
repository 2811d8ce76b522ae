"""Finds and fetches the models of Vosk and Whisper."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from hey_reachy.core.errors import Unavailable, UsageError
from hey_reachy.core.installation import python_module
from hey_reachy.core.settings import is_none
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.launcher import hub
from hey_reachy.launcher.assets import SLOW_MARK, Assets
from hey_reachy.launcher.downloads import RemoteFile, download
from hey_reachy.launcher.processes import run_installer
from hey_reachy.launcher.setup import Setup
from hey_reachy.wiring.app import App
from hey_reachy.words.locale import locale_file

VOSK_NAME = "vosk-model-small-en-us-0.15"
VOSK_ARCHIVE = RemoteFile(
    f"https://alphacephei.com/vosk/models/{VOSK_NAME}.zip",
    f"{VOSK_NAME}.zip",
    41_205_931,
    "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
)

WHISPER_SIZES = ("tiny", "tiny.en", "base", "base.en", "small", "small.en")
SMALLER_SIZE, USUAL_SIZE, LARGER_SIZE = "tiny.en", "base.en", "small.en"
# A new fit takes a new name, so that set-up makes the model again.
ADAPTATIONS = {size: f"whisper-{size}-rooms2" for size in (SMALLER_SIZE, USUAL_SIZE, LARGER_SIZE)}
# The larger size takes about four times this for a request, which then fits into the usual pause.
QUICK_SECONDS = 0.06
SLOW_SECONDS = 0.25  # the cue would then come more than 0.7 s after the wake phrase


def name_downloads(app: App, setup: Setup) -> None:
    assets, settings = app.assets, app.settings(EarSettings)
    if not is_none(settings.mic_dev):
        setup.need("Listening", partial(fetch_vosk_model, assets, settings))
        if settings.transcriber == "whisper":
            setup.need("Transcription", partial(fetch_adapted_model, assets, settings))
            if not settings.whisper_model:
                setup.offer(
                    "Hearing to suit this machine", partial(fetch_to_suit, assets, settings)
                )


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


def whisper_model(assets: Assets, settings: EarSettings) -> Path | None:
    if (model := settings.whisper_model or USUAL_SIZE) in WHISPER_SIZES:
        return assets.find(f"whisper-{model}-ct2")
    if (folder := Path(model).expanduser()).joinpath("model.bin").is_file():
        return folder
    raise UsageError(
        f"WHISPER_MODEL: {model} is neither a CTranslate2 folder nor one of "
        f"{', '.join(WHISPER_SIZES)}."
    )


def adapted_model(assets: Assets, settings: EarSettings) -> Path | None:
    """For a size that has no adaptation, it is the plain model."""
    suited = SMALLER_SIZE if assets.is_for_a_slow_machine else LARGER_SIZE
    sizes = [settings.whisper_model] if settings.whisper_model else [suited, USUAL_SIZE]
    if sizes[0] not in ADAPTATIONS:
        return whisper_model(assets, settings)
    return next(filter(None, (assets.find(f"{ADAPTATIONS[each]}-ct2") for each in sizes)), None)


def fetch_whisper_model(assets: Assets, settings: EarSettings) -> Path:
    size = settings.whisper_model or USUAL_SIZE
    return whisper_model(assets, settings) or _make_models(assets, size)[0]


def fetch_adapted_model(assets: Assets, settings: EarSettings) -> Path:
    fetch_whisper_model(assets, settings)
    size = settings.whisper_model or USUAL_SIZE
    return adapted_model(assets, settings) or _make_models(assets, size)[-1]


def fetch_to_suit(assets: Assets, settings: EarSettings) -> Path | str:
    """Another size only writes the requests down. The smaller one would miss a wake in four."""
    from hey_reachy.devices.ears.whisper import Whisper

    found = adapted_model(assets, settings)
    if found and not found.name.startswith(ADAPTATIONS[USUAL_SIZE]):
        return found
    usual = whisper_model(assets, settings)
    seconds = Whisper(usual).seconds_to_encode() if usual else SLOW_SECONDS
    if seconds > SLOW_SECONDS:
        made = _make_models(assets, SMALLER_SIZE, with_plain=False)[-1]
        (assets.downloads / SLOW_MARK).touch()
        return made
    if seconds > QUICK_SECONDS:
        return f"{USUAL_SIZE} stays, as {LARGER_SIZE} needs a quicker machine."
    return _make_models(assets, LARGER_SIZE, with_plain=False)[-1]


def _make_models(assets: Assets, size: str, *, with_plain: bool = True) -> list[Path]:
    """The plain one, and then any adapted one. One download serves both."""
    name = f"whisper-{size}"
    what = f"The model {name}"
    assets.require_hub(what)
    files = hub.list_files(f"openai/{name}", (".json", "model.safetensors"))
    total = sum(file.size for file in files)
    assets.consent.require_download(what, total, assets.downloads, 2 * total)
    if not (source := assets.downloads / f"{name}.source").exists():
        hub.download_folder(what, files, source, assets.consent.arrived)
    additions: dict[str, list[Path]] = {name: []} if with_plain else {}
    if adapted := ADAPTATIONS.get(size):
        additions[adapted] = [locale_file(f"{adapted}.safetensors")]
    for each, added in additions.items():
        if not assets.find(f"{each}-ct2"):
            (converted := source / "converted").mkdir(exist_ok=True)
            # In a process of its own, so that the memory for the weights goes back to the system.
            converter = python_module("hey_reachy.devices.ears.whisper_conversion")
            run_installer(name, [*converter, *map(str, (source, converted, *added))])
            converted.replace(assets.downloads / f"{each}-ct2")
    shutil.rmtree(source)
    return [assets.downloads / f"{each}-ct2" for each in additions]
