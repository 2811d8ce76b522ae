"""Finds and fetches Pollen's emotion library."""

from functools import partial
from pathlib import Path

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.threads import in_background
from hey_reachy.features.emotions.library import SOUND_SUFFIXES
from hey_reachy.features.emotions.settings import EmotionSettings
from hey_reachy.launcher import hub
from hey_reachy.launcher.assets import Assets
from hey_reachy.launcher.processes import INSTALL_SECONDS
from hey_reachy.launcher.setup import Setup

EMOTIONS_REPO = "pollen-robotics/reachy-mini-emotions-library"
EMOTIONS_NAME = "reachy-mini-emotions-library"
EMOTIONS_SECONDS = 90.0


def set_up(setup: Setup, assets: Assets, settings: EmotionSettings) -> None:
    setup.offer("Emotion library", partial(fetch_emotions, assets, settings, again=True))


def emotions_folder(assets: Assets, settings: EmotionSettings) -> Path | None:
    return (
        settings.emotions_dir
        or assets.find(EMOTIONS_NAME)
        or hub.cached_copy(EMOTIONS_REPO, "dataset")
    )


def fetch_emotions(assets: Assets, settings: EmotionSettings, *, again: bool) -> Path | None:
    if found := emotions_folder(assets, settings):
        return found
    what = "Pollen's emotion library"
    assets.require_hub(what)
    if assets.was_tried(EMOTIONS_NAME) and not again:
        return None
    files = hub.list_files(EMOTIONS_REPO, (".json", *SOUND_SUFFIXES), kind="dataset")
    assets.consent.require_download(what, sum(file.size for file in files), assets.downloads)
    fetching = in_background(
        hub.download_folder, what, files, assets.downloads / EMOTIONS_NAME, assets.consent.arrived
    )
    try:
        fetching.result(INSTALL_SECONDS if again else EMOTIONS_SECONDS)
    except TimeoutError:
        raise Unavailable(f"{what} is slow to download. A later start will use it.") from None
    return assets.downloads / EMOTIONS_NAME
