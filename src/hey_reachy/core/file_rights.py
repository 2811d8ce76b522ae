"""Keeps what the assistant stores from the machine's other users."""

import logging
import os
import stat
from collections.abc import Iterable
from pathlib import Path

log = logging.getLogger(__name__)

# By name, as REACHY_DATA_DIR may be a folder that holds other things too.
DATA_ENTRIES = (
    *("*.json", "*.damaged-*", ".env", ".editing.lock", "lake.*", "muted"),
    *("clips", "logs", "sessions", "tools", "user_personalities"),
)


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
