"""One running assistant for each robot. Other commands reach it through a Unix socket.

Each line is a JSON object. The assistant first says what it is, and then answers each line.
"""

import hashlib
import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.core.installation import command
from hey_reachy.core.settings import Settings

MOST_LINE_BYTES = 2_000_000
HELLO_SECONDS = 120.0  # it may be starting


class AlreadyRunning(AssistantError):
    pass


class Line:
    """One end of a connection."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._reader = connection.makefile("rb")

    def send(self, message: dict[str, Any]) -> None:
        with self._explained():
            self._connection.settimeout(5)
            self._connection.sendall(json.dumps(message).encode() + b"\n")

    def receive(self, seconds: float) -> dict[str, Any]:
        with self._explained():
            self._connection.settimeout(seconds)
            if not (line := self._reader.readline(MOST_LINE_BYTES)).endswith(b"\n"):
                raise ConnectionError("it hung up")
            return dict(json.loads(line))

    def close(self) -> None:
        self._reader.close()
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, TypeError) as error:
            raise Unavailable(f"The running assistant does not answer: {error}.") from error


def reach_running(settings: Settings) -> Line | None:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(HELLO_SECONDS)
    try:
        connection.connect(str(_socket_path(settings)))
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        return None
    except OSError as error:
        connection.close()
        raise Unavailable(f"The running assistant does not answer: {error}.") from error
    return Line(connection)


@contextmanager
def claim_robot(settings: Settings) -> Iterator[socket.socket]:
    """The listening socket is the claim, so even a kill gives it up."""
    path = _socket_path(settings)
    with socket.socket(socket.AF_UNIX) as server:
        try:
            with FileLock(path.with_name("claiming.lock"), timeout=10):
                if running := reach_running(settings):
                    running.close()
                    raise AlreadyRunning(
                        f"An assistant already runs for {settings.robot_name}. "
                        f"Stop it first, or speak to it with {command('ask hello')}."
                    )
                path.unlink(missing_ok=True)
                server.bind(str(path))
                server.listen(16)
        except OSError as error:
            raise Unavailable(f"Cannot make {path}: {error}.") from error
        try:
            yield server
        finally:
            path.unlink(missing_ok=True)


def _socket_path(settings: Settings) -> Path:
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
