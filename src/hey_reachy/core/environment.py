"""Prepares the process environment, which libraries and child processes read too."""

import io
import os
from collections.abc import Iterable
from pathlib import Path

import dotenv
import platformdirs
from dotenv.parser import parse_stream

from hey_reachy.core.chosen import ChosenSettings
from hey_reachy.core.errors import UsageError, carrying_on
from hey_reachy.core.file_rights import keep_private
from hey_reachy.core.settings import APP_FOLDER, Settings, is_a_path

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


def prepare_environment(checkout: Path | None, kinds: Iterable[type[Settings]]) -> None:
    """Add the .env files' variables, the page's, and our defaults. The first to be set wins."""
    os.umask(0o077)
    kinds = [Settings, *kinds]
    fields = (each for kind in kinds for each in kind.model_fields.items())
    paths = {name.upper() for name, field in fields if is_a_path(field.annotation)}
    if checkout:
        _load(checkout / ".env", paths)
    named = os.environ.get("REACHY_DATA_DIR")
    data = Path(named).expanduser() if named else platformdirs.user_data_path(APP_FOLDER)
    _load(data / ".env", paths)  # which the robot's app launcher finds too
    keep_private(data)
    with carrying_on("The settings that were chosen on the page are not used."):
        (chosen := ChosenSettings(data, kinds)).apply(chosen.document.read().values)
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
