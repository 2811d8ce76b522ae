"""Models on Hugging Face, each at the revision that this project was tested with."""

import logging
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from huggingface_hub.hf_api import RepoFile
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from hey_reachy.core.settings import HubSettings, read_settings
from hey_reachy.core.threads import in_background
from hey_reachy.launcher.downloads import (
    NETWORK_ERRORS,
    Arrived,
    RemoteFile,
    download,
    download_failed,
)

log = logging.getLogger(__name__)

LIST_SECONDS = 15.0
# A model's weights and settings, without its copies in other formats.
MODEL_SUFFIXES = (".safetensors", ".json", ".txt", ".jinja", ".model")
# Any other repository is taken as it is today.
REVISIONS = {
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674",
    "HuggingFaceTB/SmolVLM-500M-Instruct": "753c1752602b5e739af7a7fa6947a635051897a3",
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "openai/whisper-tiny.en": "87c7102498dcde7456f24cfd30239ca606ed9063",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-base.en": "911407f4214e0e1d82085af863093ec0b66f9cd6",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-small.en": "e8727524f962ee844a7319d92be39ac1bd25655a",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
}


def token() -> str | None:
    """The owner's setting, or else their login."""
    given = read_settings(HubSettings).hf_token
    return given.get_secret_value() if given else huggingface_hub.get_token()


def list_files(
    repo: str, suffixes: tuple[str, ...], *, folder: str = "", kind: str = "model"
) -> list[RemoteFile]:
    """The files of one folder. A data set's subfolders count too."""
    key = token()

    def listed(revision: str) -> list[RemoteFile]:
        entries = huggingface_hub.list_repo_tree(
            repo,
            folder or None,
            recursive=kind == "dataset",
            revision=revision,
            repo_type=kind,
            token=key,
        )
        return [
            RemoteFile(
                huggingface_hub.hf_hub_url(repo, entry.path, repo_type=kind, revision=revision),
                PurePosixPath(entry.path).name,
                entry.size,
                entry.lfs.sha256 if entry.lfs else entry.blob_id,
                build_hf_headers(token=key),
            )
            for entry in entries
            if isinstance(entry, RepoFile) and entry.path.endswith(suffixes)
        ]

    def pinned() -> list[RemoteFile]:
        try:
            return listed(REVISIONS.get(repo, "main"))
        except HfHubHTTPError as error:
            if error.response.status_code != 404 or repo not in REVISIONS:
                raise
        log.warning(
            "%s lacks this at the tested revision, as a mirror may. Taking the newest.", repo
        )
        return listed("main")

    try:
        # The library's own listing has no deadline.
        if not (files := in_background(pinned).result(LIST_SECONDS)):
            raise ValueError("it has no such files")
    except NETWORK_ERRORS as error:
        raise download_failed(f"{repo} from Hugging Face", error) from error
    return files


def download_folder(what: str, files: Sequence[RemoteFile], folder: Path, arrived: Arrived) -> None:
    """The folder appears only once it is whole. A later try keeps all that had arrived."""
    partial = folder.with_name(folder.name + ".part")
    download(what, files, partial, arrived)
    partial.replace(folder)


def cached_copy(repo: str, kind: str = "model") -> Path | None:
    """What another program has already put in Hugging Face's own cache."""
    try:
        return Path(huggingface_hub.snapshot_download(repo, repo_type=kind, local_files_only=True))
    except (LocalEntryNotFoundError, ValueError):
        return None
