"""Prepares the process: its environment, which libraries read too, and who may read its files."""

import io
import logging
import os
import stat
from collections.abc import Iterable
from pathlib import Path

import dotenv
from dotenv.parser import parse_stream

from hey_reachy.core.errors import UsageError
from hey_reachy.core.settings import Settings, data_folder, is_a_path

log = logging.getLogger(__name__)

# By name, as REACHY_DATA_DIR may be a folder that holds other things too.
DATA_ENTRIES = (
    *("*.json", "*.damaged-*", ".env", ".editing.lock", "lake.*", "muted"),
    *("clips", "logs", "sessions", "tools", "user_personalities"),
)
# Each of these libraries reports home unless told otherwise.
PRIVATE_DEFAULTS = {
    "ORT_DISABLE_TELEMETRY": "1",
    "REACHY_MINI_TELEMETRY": "0",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "OLLAMA_NO_CLOUD": "1",
    "AWS_EC2_METADATA_DISABLED": "true",
}
# These maths libraries would keep 25 MB of Whisper's buffers between them.
SMALL_DEFAULTS = {"MKL_DISABLE_FAST_MM": "1", "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "0"}


def keep_private(folder: Path, entries: Iterable[str] = DATA_ENTRIES) -> None:
    """Close what is there already. New files are born private, by the process's umask."""
    try:
        found = [path for name in entries for path in folder.glob(name) if not path.is_symlink()]
        inside = [each for path in found if path.is_dir() for each in path.rglob("*")]
        for path in (folder.resolve(), *found, *inside) if folder.is_dir() else ():
            _close(path)
    except OSError as error:
        log.warning("Other users may be able to read %s: %s.", folder, error)


def _close(path: Path) -> None:
    try:
        found = path.lstat()
    except FileNotFoundError:  # a running assistant has just replaced it
        return
    is_shared = found.st_mode & stat.S_ISVTX  # as /tmp is
    is_ours = found.st_uid == os.getuid() and not (is_shared or stat.S_ISLNK(found.st_mode))
    if is_ours and found.st_mode & 0o077:
        path.chmod(found.st_mode & 0o700)


def prepare_environment(checkout: Path | None, kinds: Iterable[type[Settings]]) -> None:
    """Add the .env files' variables and our defaults. The first one wins."""
    os.umask(0o077)
    fields = (each for kind in kinds for each in kind.model_fields.items())
    paths = {name.upper() for name, field in fields if is_a_path(field.annotation)}
    if checkout:
        _load(checkout / ".env", paths)
    data = data_folder()
    _load(data / ".env", paths)  # which the robot's app launcher finds too
    keep_private(data)
    if requests := os.environ.get("SAVE_AUDIO_DIR"):
        keep_private(Path(requests).expanduser(), ["request-*.wav"])
    for name, value in (PRIVATE_DEFAULTS | SMALL_DEFAULTS).items():
        os.environ.setdefault(name, value)


def _load(path: Path, path_settings: set[str]) -> None:
    """A path in the file counts from the file's folder, and never from the current one."""
    unset = path_settings - set(os.environ)
    dotenv.load_dotenv(stream=io.StringIO(_read_checked(path)))
    for name in unset:
        if value := os.environ.get(name, "").strip():
            os.environ[name] = str(path.parent.absolute() / Path(value).expanduser())


def _read_checked(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"Cannot read {path} ({error}). Save it as UTF-8.") from error
    if "\0" in text:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    # dotenv skips a line that it cannot parse, which would silently leave a default in force.
    for line in parse_stream(io.StringIO(text)):
        if line.error or (line.key and line.value is None):
            statement = line.original.string
            blank_lines = statement[: -len(statement.lstrip())].count("\n")
            raise UsageError(
                f"{path}, line {line.original.line + blank_lines}: "
                "write NAME=value, and close any quotes."
            )
    return text
