"""One running assistant for each robot. Other commands reach it by HTTP on a Unix socket."""

import errno
import hashlib
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.core.installation import command
from hey_reachy.core.settings import Settings

KNOCK_SECONDS = 10.0
MOST_CONNECTIONS = 128  # a command knocks, greets and asks, each on a connection of its own


class AlreadyRunning(AssistantError):
    pass


def is_running(settings: Settings) -> bool:
    with socket.socket(socket.AF_UNIX) as knock:
        knock.settimeout(KNOCK_SECONDS)
        return knock.connect_ex(str(socket_path(settings))) not in (
            errno.ENOENT,
            errno.ECONNREFUSED,
        )


@contextmanager
def claim_robot(settings: Settings) -> Iterator[socket.socket]:
    """The listening socket is the claim, so even a kill gives it up."""
    path = socket_path(settings)
    with socket.socket(socket.AF_UNIX) as server:
        try:
            with FileLock(path.with_name("claiming.lock"), timeout=10):
                if is_running(settings):
                    raise AlreadyRunning(
                        f"An assistant already runs for {settings.robot_name}. "
                        f"Stop it first, or speak to it with {command('ask hello')}."
                    )
                path.unlink(missing_ok=True)
                server.bind(str(path))
                server.listen(MOST_CONNECTIONS)
        except OSError as error:
            raise Unavailable(f"Cannot make {path}: {error}.") from error
        try:
            yield server
        finally:
            path.unlink(missing_ok=True)


def socket_path(settings: Settings) -> Path:
    """Not in the data folder, which may be read-only, or too long a path for a socket."""
    folder = Path(f"/tmp/hey-reachy-{os.getuid()}")  # a service and a shell may differ in TMPDIR
    with suppress(OSError):  # it is there already, or binding names the cause
        folder.mkdir(mode=0o700)
    if folder.exists() and (
        (found := folder.lstat()).st_uid != os.getuid() or found.st_mode & 0o77
    ):
        raise Unavailable(f"{folder} is open to other users. Delete it.")
    return folder / instance_key(settings)


def instance_key(settings: Settings) -> str:
    """The same for all commands that mean the same robot."""
    host = settings.reachy_host
    robot = (settings.robot_name, "" if host.is_local else host.host, host.port)
    key = repr((str(settings.reachy_data_dir.resolve()), robot))
    return hashlib.sha256(key.encode()).hexdigest()[:16]
