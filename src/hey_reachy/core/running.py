"""How `ask` and `doctor` speak to an assistant that runs already."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import httpx
from pydantic import TypeAdapter

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import Event, ToolFinished, WakeFinished, WakeStarted
from hey_reachy.core.instance import is_running, socket_path
from hey_reachy.core.settings import Settings

PROBE_SECONDS = 90.0
SILENCE_SECONDS = 30.0  # it sends a line each second while a request waits or runs

Status = Literal["ok", "warn", "fail"]
Verdict = tuple[Status, str]
SWITCHED_OFF: Verdict = ("ok", "Switched off.")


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
