"""Fetches MiniLM."""

from pathlib import Path

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import command
from hey_reachy.launcher import hub
from hey_reachy.launcher.assets import Assets

ENCODER_NAME = "all-MiniLM-L6-v2"
ENCODER_REPO = f"Xenova/{ENCODER_NAME}"


def fetch_encoder(assets: Assets, *, again: bool = True) -> Path:
    if found := assets.find(ENCODER_NAME):
        return found
    what = f"The model {ENCODER_NAME}"
    assets.require_hub(what)
    if assets.was_tried(ENCODER_NAME) and not again:
        raise Unavailable(f"{what} is missing. Run {command('setup')}.")
    files = [
        *hub.list_files(ENCODER_REPO, ("tokenizer.json",)),
        *hub.list_files(ENCODER_REPO, ("/model_quantized.onnx",), folder="onnx"),
    ]
    assets.consent.require_download(what, sum(file.size for file in files), assets.downloads)
    hub.download_folder(what, files, assets.downloads / ENCODER_NAME, assets.consent.arrived)
    return assets.downloads / ENCODER_NAME
