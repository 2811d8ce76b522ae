"""Finds and fetches the files of the ears, the voice and the emotions."""

import logging
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from hey_reachy.body.emotions import SOUND_SUFFIXES
from hey_reachy.core.errors import Unavailable, UsageError
from hey_reachy.core.installation import SCRIPT, command, python_module
from hey_reachy.core.settings import Settings
from hey_reachy.core.threads import in_background
from hey_reachy.launcher import hub
from hey_reachy.launcher.consent import Consent
from hey_reachy.launcher.downloads import RemoteFile, download
from hey_reachy.launcher.processes import INSTALL_SECONDS, run_installer

log = logging.getLogger(__name__)

VOSK_NAME = "vosk-model-small-en-us-0.15"
VOSK_ARCHIVE = RemoteFile(
    f"https://alphacephei.com/vosk/models/{VOSK_NAME}.zip",
    f"{VOSK_NAME}.zip",
    41_205_931,
    "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
)
WHISPER_SIZES = ("tiny", "tiny.en", "base", "base.en", "small", "small.en")
ENCODER_NAME = "all-MiniLM-L6-v2"
ENCODER_REPO = f"Xenova/{ENCODER_NAME}"
PIPER_REPO = "rhasspy/piper-voices"
PIPER_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]+)_[A-Z]+)-(?P<name>\w+)-(?P<quality>\w+)")
EMOTIONS_REPO = "pollen-robotics/reachy-mini-emotions-library"
EMOTIONS_NAME = "reachy-mini-emotions-library"
EMOTIONS_SECONDS = 90.0


@dataclass(frozen=True)
class Assets:
    settings: Settings
    consent: Consent
    checkout: Path | None
    """None for a package that was installed as a copy."""

    @property
    def homes(self) -> list[Path]:
        """The only folders that may supply code, settings and models. The first wins."""
        return [*filter(None, [self.checkout]), self.settings.reachy_data_dir.absolute()]

    @property
    def hand_copied(self) -> Path:
        """What is here wins over downloads."""
        return self.homes[0] / "models"

    @property
    def downloads(self) -> Path:
        return self.settings.reachy_models_dir

    @property
    def program(self) -> list[str]:
        """The command line that runs this installation."""
        return (
            [sys.executable, str(self.checkout / SCRIPT)]
            if self.checkout
            else python_module("hey_reachy")
        )

    def find(self, name: str) -> Path | None:
        places = (self.hand_copied / name, self.downloads / name)
        return next((path for path in places if path.exists()), None)

    def mcp_config(self) -> Path | None:
        files = (home / "mcp.json" for home in self.homes)
        return self.settings.mcp_config or next(filter(Path.is_file, files), None)

    def require_hub(self, what: str) -> None:
        if self.settings.model_source == "none":
            raise Unavailable(f"{what} is missing, and MODEL_SOURCE=none downloads nothing.")

    def vosk_model(self) -> Path | None:
        return self.settings.vosk_model or self.find(VOSK_NAME)

    def fetch_vosk_model(self, archive: RemoteFile = VOSK_ARCHIVE) -> Path:
        if found := self.vosk_model():
            return found
        by_hand = f"Unzip {archive.url} into {self.hand_copied}, or set VOSK_MODEL to its folder."
        if (source := self.settings.model_source) != "auto":
            raise Unavailable(f"MODEL_SOURCE={source} does not download Vosk's model. {by_hand}")
        self.consent.require_download(
            "Vosk's model", archive.size, self.downloads, 3 * archive.size
        )
        try:
            download("Vosk's model", [archive], self.downloads)
        except Unavailable as error:
            raise Unavailable(f"{error} {by_hand}") from error
        with tempfile.TemporaryDirectory(dir=self.downloads) as unpacked:
            shutil.unpack_archive(self.downloads / archive.name, unpacked)
            Path(unpacked, VOSK_NAME).replace(self.downloads / VOSK_NAME)
        (self.downloads / archive.name).unlink()
        return self.downloads / VOSK_NAME

    def whisper_model(self) -> Path | None:
        model = self.settings.whisper_model
        if model in WHISPER_SIZES:
            return self.find(f"whisper-{model}-ct2")
        if (folder := Path(model).expanduser()).joinpath("model.bin").is_file():
            return folder
        raise UsageError(
            f"WHISPER_MODEL: {model} is neither a CTranslate2 folder nor one of "
            f"{', '.join(WHISPER_SIZES)}."
        )

    def fetch_whisper_model(self) -> Path:
        if found := self.whisper_model():
            return found
        name = f"whisper-{self.settings.whisper_model}"
        what = f"The model {name}"
        self.require_hub(what)
        files = hub.list_files(f"openai/{name}", (".json", "model.safetensors"))
        size = sum(file.size for file in files)
        self.consent.require_download(what, size, self.downloads, 2 * size)
        source, target = self.downloads / f"{name}.source", self.downloads / f"{name}-ct2"
        if not source.exists():
            hub.download_folder(what, files, source)
        partial = source / "converted"
        partial.mkdir(exist_ok=True)
        # In a process of its own, so that the memory for the weights goes back to the system.
        converter = python_module("hey_reachy.launcher.whisper_conversion")
        run_installer(name, [*converter, str(source), str(partial)])
        partial.replace(target)
        shutil.rmtree(source)
        return target

    def fetch_encoder(self, *, again: bool = True) -> Path:
        if found := self.find(ENCODER_NAME):
            return found
        what = f"The model {ENCODER_NAME}"
        self.require_hub(what)
        if self._was_tried(ENCODER_NAME) and not again:
            raise Unavailable(f"{what} is missing. Run {command('setup')}.")
        files = [
            *hub.list_files(ENCODER_REPO, ("tokenizer.json",)),
            *hub.list_files(ENCODER_REPO, ("/model_quantized.onnx",), folder="onnx"),
        ]
        self.consent.require_download(what, sum(file.size for file in files), self.downloads)
        hub.download_folder(what, files, self.downloads / ENCODER_NAME)
        return self.downloads / ENCODER_NAME

    def piper_voice(self, name: str = "") -> Path | None:
        voice = name or self.settings.piper_voice
        if PIPER_NAME.fullmatch(voice):
            return self.find(f"{voice}.onnx")
        if (file := Path(voice).expanduser()).is_file():
            return file
        raise UsageError(
            f"PIPER_VOICE: {voice} is neither a file nor a name like en_US-ljspeech-medium."
        )

    def fetch_piper_voice(self, name: str = "") -> Path:
        if found := self.piper_voice(name):
            return found
        voice = name or self.settings.piper_voice
        what = f"Piper's voice {voice}"
        self.require_hub(what)
        folder = PIPER_NAME.sub(r"\g<language>/\g<locale>/\g<name>/\g<quality>", voice)
        files = hub.list_files(PIPER_REPO, (".onnx", ".onnx.json"), folder=folder)
        self.consent.require_download(what, sum(file.size for file in files), self.downloads)
        # The model comes last, so where it is, its small settings file is too.
        download(what, sorted(files, key=lambda file: file.size), self.downloads)
        return self.downloads / f"{voice}.onnx"

    def emotions(self) -> Path | None:
        return (
            self.settings.emotions_dir
            or self.find(EMOTIONS_NAME)
            or hub.cached_copy(EMOTIONS_REPO, "dataset")
        )

    def fetch_emotions(self, *, again: bool) -> Path | None:
        if found := self.emotions():
            return found
        what = "Pollen's emotion library"
        self.require_hub(what)
        if self._was_tried(EMOTIONS_NAME) and not again:
            return None
        files = hub.list_files(EMOTIONS_REPO, (".json", *SOUND_SUFFIXES), kind="dataset")
        self.consent.require_download(what, sum(file.size for file in files), self.downloads)
        fetching = in_background(hub.download_folder, what, files, self.downloads / EMOTIONS_NAME)
        try:
            fetching.result(INSTALL_SECONDS if again else EMOTIONS_SECONDS)
        except TimeoutError:
            raise Unavailable(f"{what} is slow to download. A later start will use it.") from None
        return self.downloads / EMOTIONS_NAME

    def _was_tried(self, name: str) -> bool:
        """It notes this try. A start waits only once for what the robot can do without."""
        marker = self.downloads / f"{name}.tried"
        try:
            was_tried = marker.exists()
            self.downloads.mkdir(parents=True, exist_ok=True)
            marker.touch()
        except OSError as error:
            raise Unavailable(f"Cannot store {name}: {error}. Set REACHY_MODELS_DIR.") from error
        return was_tried
