"""One running assistant for each robot. Other commands reach it by HTTP on a Unix socket."""

import errno
import hashlib
import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import httpx
from filelock import FileLock
from pydantic import TypeAdapter

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.core.events import Event, ToolFinished, WakeFinished, WakeStarted
from hey_reachy.core.installation import command
from hey_reachy.core.settings import Settings

KNOCK_SECONDS = 10.0
MOST_CONNECTIONS = 128  # a command knocks, greets and asks, each on a connection of its own
PROBE_SECONDS = 90.0
SILENCE_SECONDS = 30.0  # it sends a line each second while a request waits or runs
Verdict = tuple[Literal["ok", "warn", "fail"], str]
SWITCHED_OFF: Verdict = ("ok", "Switched off.")


def is_running(settings: Settings) -> bool:
    with socket.socket(socket.AF_UNIX) as knock:
        knock.settimeout(KNOCK_SECONDS)
        answer = knock.connect_ex(str(socket_path(settings)))
    return answer not in (errno.ENOENT, errno.ECONNREFUSED)


@contextmanager
def claim_robot(settings: Settings) -> Iterator[socket.socket]:
    """The listening socket is the claim, so even a kill gives it up."""
    path = socket_path(settings)
    with socket.socket(socket.AF_UNIX) as server:
        try:
            with FileLock(path.with_name("claiming.lock"), timeout=10):
                if is_running(settings):
                    raise AssistantError(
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


@dataclass(frozen=True)
class Hello:
    daemon: str
    is_simulated: bool
    has_camera: bool
    stuck: list[str]


class Running:
    def __init__(self, settings: Settings) -> None:
        self.hello: Hello | None = None
        """None until `greet` has found an assistant."""
        self._settings = settings

    def greet(self, seconds: float) -> Hello | None:
        """One that is still starting answers once it is ready."""
        if is_running(self._settings):
            with self._posting("hello", seconds) as response:
                self.hello = Hello(**json.loads(response.read()))
        return self.hello

    def probe(self, device: str) -> Verdict | None:
        """A running assistant holds the devices, so it is asked to try them."""
        if not self.hello:
            return None
        with self._posting(f"probe/{device}", PROBE_SECONDS) as response:
            status, detail = json.loads(response.read())
        return status, detail

    def ask(self, text: str, profile: str | None) -> Iterator[Event]:
        kinds = {kind.name: kind for kind in (WakeStarted, ToolFinished, WakeFinished)}
        asked = {"text": text.encode(errors="replace").decode(), "profile": profile}
        with self._posting("ask", SILENCE_SECONDS, asked) as response:
            for fields in map(json.loads, filter(None, response.iter_lines())):
                yield TypeAdapter(kinds[fields["event"]]).validate_python(fields)

    @contextmanager
    def _posting(self, route: str, seconds: float, body: object = None) -> Iterator[httpx.Response]:
        transport = httpx.HTTPTransport(uds=str(socket_path(self._settings)), verify=False)
        try:
            with (
                httpx.Client(transport=transport, timeout=seconds, trust_env=False) as client,
                client.stream("POST", f"http://assistant/{route}", json=body) as response,
            ):
                yield response.raise_for_status()
        except httpx.HTTPError as error:
            cause = str(error).partition("\n")[0]
            raise Unavailable(
                f"The running assistant does not answer ({cause}). Restart it."
            ) from error
