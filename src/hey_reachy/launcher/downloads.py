"""Downloads that resume, with a checksum. A file is whole, or it has the suffix `.part`."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, cast

import httpx
from huggingface_hub.file_download import http_get

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import command

NETWORK_ERRORS = (httpx.HTTPError, OSError, ValueError)

Arrived = Callable[[int], None]
"""It is told of each piece, in bytes."""


@dataclass(frozen=True)
class RemoteFile:
    url: str
    name: str
    size: int
    checksum: str
    """SHA-256, or the SHA-1 that Git gives a small file."""
    headers: dict[str, str] = field(default_factory=dict, repr=False)


def download(
    what: str, files: Sequence[RemoteFile], folder: Path, arrived: Arrived = lambda _: None
) -> None:
    """Fetch the files that `folder` lacks."""
    try:
        for file in files:
            if not (folder / file.name).exists():
                _fetch(file, folder / file.name, arrived)
    except NETWORK_ERRORS as error:
        raise download_failed(what, error) from error


def download_failed(what: str, error: Exception) -> Unavailable:
    if isinstance(response := getattr(error, "response", None), httpx.Response):
        cause = f"{response.url.host} answered {response.status_code}"
    else:
        cause = str(error).rstrip(".") or type(error).__name__
    return Unavailable(f"Could not download {what}: {cause}. {command('setup')} carries on.")


def _fetch(file: RemoteFile, target: Path, arrived: Arrived) -> None:
    """By the hub library's downloader. Its `hf_hub_download` would throw a cut file away."""
    partial = target.with_name(target.name + ".part")
    target.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("ab") as out:
        arrived(had := out.tell())
        if had < file.size:
            http_get(
                file.url,
                cast(BinaryIO, _Bounded(out, file, arrived)),
                resume_size=had,
                headers=file.headers,
                expected_size=file.size,
                displayed_filename=file.name,
            )
    if _checksum(partial, file) == file.checksum:
        partial.replace(target)
        return
    partial.unlink()
    if not had:
        raise ValueError(f"{file.name} has the wrong checksum")
    _fetch(file, target, arrived)  # what was there before may have been of another version


@dataclass(frozen=True)
class _Bounded:
    """A file that a server cannot make larger than it should be."""

    out: BinaryIO
    file: RemoteFile
    arrived: Arrived

    def __getattr__(self, name: str) -> Any:
        return getattr(self.out, name)

    def write(self, chunk: bytes) -> int:
        if self.out.tell() + len(chunk) > self.file.size:
            Path(self.out.name).unlink()
            raise ValueError(f"{self.file.name} is larger than it should be")
        self.arrived(len(chunk))
        return self.out.write(chunk)


def _checksum(path: Path, file: RemoteFile) -> str:
    is_sha256 = len(file.checksum) == 64
    digest = hashlib.sha256() if is_sha256 else hashlib.sha1(f"blob {file.size}\0".encode())
    with path.open("rb") as content:
        return hashlib.file_digest(content, lambda: digest).hexdigest()
