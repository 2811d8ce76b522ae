"""The small files that hold what a user has stored. Each is whole, or it is the one before."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from hey_reachy.core.errors import Unavailable, first_problem

log = logging.getLogger(__name__)

LOCK_SECONDS = 5.0
MOST_BYTES = 10_000_000

Content = TypeVar("Content", bound=BaseModel)


class StorageUnavailable(Unavailable):
    apology = "Sorry, I can't use my storage right now."


def write_whole(file: Path, text: str) -> None:
    """Neither a kill nor a power cut leaves half of it. Only its owner can read it."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{file.name}.part")
    descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace") as out:
        out.write(text)
        out.flush()
        os.fsync(descriptor)
    partial.replace(file)
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


class _Versioned(BaseModel):
    version: float


def refuse_newer(file: Path, known_version: int) -> None:
    """Call it before a file is replaced or deleted. A missing or damaged one passes."""
    try:
        version = parse_file(file, _Versioned).version
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return
    if version > known_version:
        raise StorageUnavailable(f"{file} is from a newer release, and is left alone. Upgrade.")


def keep_newest(written: Path, pattern: str, most: int) -> None:
    """By their names, which hold the time. The one just written stays, whatever the clock says."""
    for oldest in sorted(set(written.parent.glob(pattern)) - {written})[: 1 - most]:
        oldest.unlink(missing_ok=True)


def bounded(file: Path) -> Path:
    if file.stat().st_size > MOST_BYTES:
        raise OSError(f"it is over {MOST_BYTES // 10**6} MB")
    return file


def editing_lock(file: Path) -> FileLock:
    """One serves all the files of its folder."""
    return FileLock(file.with_name(".editing.lock"), LOCK_SECONDS)


def parse_file(file: Path, kind: type[Content]) -> Content:
    return kind.model_validate_json(bounded(file).read_text(encoding="utf-8-sig"))


@contextmanager
def explained(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageUnavailable(
            f"Cannot use {file}: {error.strerror or error}. "
            "Check the free space and the rights of REACHY_DATA_DIR."
        ) from error


class Document(Generic[Content]):
    """A JSON file with a `version`, which any thread or process may read and edit."""

    def __init__(self, file: Path, kind: type[Content], *, dry_run: bool = False) -> None:
        self.file = file
        self._kind = kind
        self._dry_run = dry_run
        self._known: tuple[object, Content] = (None, kind())

    def read(self) -> Content:
        """Not to be changed: it is the same object until the file changes."""
        with explained(self.file):
            try:
                status = self.file.stat()
            except (FileNotFoundError, NotADirectoryError):
                return self._kind()
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns)
            if self._known[0] != stamp:
                self._known = (stamp, self._load(is_locked=self._dry_run))
            return self._known[1]

    @contextmanager
    def editing(self) -> Iterator[Content]:
        """What the block leaves is stored, unless it raises."""
        if self._dry_run:
            yield self.read().model_copy(deep=True)
            return
        with explained(self.file), editing_lock(self.file):
            content = self._load(is_locked=True)
            yield content
            write_whole(self.file, content.model_dump_json(indent=1, by_alias=True))
            self._known = (None, content)

    def _load(self, *, is_locked: bool) -> Content:
        try:
            return parse_file(self.file, self._kind)
        except FileNotFoundError:
            return self._kind()
        except ValidationError as error:
            refuse_newer(self.file, self._kind.model_fields["version"].default)
            damage = first_problem(error)
        except UnicodeDecodeError:
            damage = "it is not UTF-8"
        if not is_locked:  # an editor may just have mended it
            with editing_lock(self.file):
                return self._load(is_locked=True)
        aside = self.file
        if not self._dry_run:
            aside = self.file.replace(f"{self.file}.damaged-{time.time_ns()}")
        log.warning("%s is damaged (%s). It is kept as %s.", self.file, damage, aside.name)
        return self._kind()
