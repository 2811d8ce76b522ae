"""Speaks to Home Assistant. Any thread may use it, as no connection is shared."""

import json
import ssl
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.sync.connection import Connection

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.features.home.settings import HomeSettings

CONNECT_SECONDS, ANSWER_SECONDS = 3.0, 15.0
MOST_MESSAGE_BYTES = 64_000_000
_BAD_TOKEN = "Home Assistant refuses HA_TOKEN. Make a long-lived access token on your profile page."


class HomeUnavailable(Unavailable):
    apology = "Sorry, I can't reach Home Assistant right now."


class HomeRefused(AssistantError):
    apology = "Sorry, Home Assistant wouldn't do that."


class Socket:
    """One WebSocket connection, for one thread."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._number = 0
        self._events: deque[Any] = deque(maxlen=1)

    def ask(self, kind: str, **fields: Any) -> Any:
        self._number += 1
        self._connection.send(json.dumps({"id": self._number, "type": kind, **fields}))
        while (message := self.receive(ANSWER_SECONDS)).get("type") == "event":
            self._events.append(message)
        if message.get("success"):
            return message["result"]
        if message["error"]["code"] == "unauthorized":
            raise HomeUnavailable("HA_TOKEN must be an administrator's, to see what is exposed.")
        raise HomeRefused(f"Home Assistant refused {kind}: {message['error']['message']}")

    def has_news(self, seconds: float) -> bool:
        """Waits that long for an event."""
        try:
            return bool(self._events.pop() if self._events else self.receive(seconds))
        except TimeoutError:
            return False

    def receive(self, seconds: float) -> Any:
        return json.loads(self._connection.recv(seconds))


class Client:
    def __init__(self, settings: HomeSettings, *, dry_run: bool = False) -> None:
        assert settings.ha_url and settings.ha_token
        self.url = settings.ha_url.url
        self.dry_run = dry_run
        self._token = settings.ha_token.get_secret_value()

    @contextmanager
    def socket(self) -> Iterator[Socket]:
        address = f"{self.url.replace('http', 'ws', 1)}/api/websocket"
        try:
            with connect(
                address,
                open_timeout=CONNECT_SECONDS,
                close_timeout=1,
                max_size=MOST_MESSAGE_BYTES,
                proxy=None,
            ) as connection:
                socket = Socket(connection)
                socket.receive(CONNECT_SECONDS)
                connection.send(json.dumps({"type": "auth", "access_token": self._token}))
                if socket.receive(ANSWER_SECONDS).get("type") != "auth_ok":
                    raise HomeUnavailable(_BAD_TOKEN)
                yield socket
        except (OSError, WebSocketException, json.JSONDecodeError) as error:
            raise self._unreachable(error) from error

    def states(self) -> dict[str, dict[str, Any]]:
        return {each["entity_id"]: each for each in self._request("GET", "states")}

    def act(self, domain: str, service: str, entity_id: str, data: dict[str, Any]) -> None:
        """Every call names its one entity, so none can reach the whole house."""
        if not self.dry_run:
            self._request("POST", f"services/{domain}/{service}", data | {"entity_id": entity_id})

    def fetch(self, domain: str, service: str, entity_id: str) -> Any:
        """For a service that only reads."""
        route = f"services/{domain}/{service}?return_response"
        return self._request("POST", route, {"entity_id": entity_id})["service_response"][entity_id]

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        return ssl.create_default_context()

    def _request(self, method: str, route: str, body: object = None) -> Any:
        try:
            response = httpx.request(
                method,
                f"{self.url}/api/{route}",
                json=body,
                headers={"Authorization": f"Bearer {self._token}"},
                timeout=httpx.Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS),
                verify=self._trust,
                trust_env=False,
            )
            if response.status_code == httpx.codes.UNAUTHORIZED:
                raise HomeUnavailable(_BAD_TOKEN)
            if response.status_code in (httpx.codes.BAD_REQUEST, httpx.codes.INTERNAL_SERVER_ERROR):
                raise HomeRefused(f"Home Assistant refused {route}: {response.text[:200]}")
            return response.raise_for_status().json()
        except (httpx.HTTPError, json.JSONDecodeError) as error:
            raise self._unreachable(error) from error

    def _unreachable(self, error: Exception) -> HomeUnavailable:
        cause = str(error).partition("\n")[0] or type(error).__name__
        return HomeUnavailable(
            f"No Home Assistant answers at {self.url} ({cause}). Check that it runs, and HA_URL."
        )
