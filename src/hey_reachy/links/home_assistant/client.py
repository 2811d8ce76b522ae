"""Speaks to Home Assistant. Any thread may use it, as no connection is shared."""

import json
import ssl
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.sync.connection import Connection

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.links.home_assistant.settings import HomeSettings

CONNECT_SECONDS, ANSWER_SECONDS = 3.0, 15.0
MOST_MESSAGE_BYTES = 64_000_000
MOST_REASON_CHARS = 160
_BAD_TOKEN = (
    "Home Assistant refuses HA_TOKEN. "
    "Make a long-lived access token on an administrator's profile page."
)

States = Mapping[str, dict[str, Any]]
"""Each entity's `state` and `attributes`, by its id."""


class HomeUnavailable(Unavailable):
    apology = "Sorry, I can't reach Home Assistant right now."


class HomeRefused(AssistantError):
    apology = "Sorry, Home Assistant wouldn't do that."

    def __init__(self, kind: str, reason: str) -> None:
        self.reason = reason.removeprefix("Validation error: ")[:MOST_REASON_CHARS].rstrip(".")
        super().__init__(f"Home Assistant refused {kind}: {self.reason}.")


class Socket:
    """One WebSocket connection, for one thread."""

    def __init__(self, connection: Connection, *, dry_run: bool) -> None:
        self.dry_run = dry_run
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
        raise HomeRefused(fields.get("service", kind), message["error"]["message"])

    def states(self, ids: Collection[str]) -> States:
        """Only these, as the whole house may be a megabyte. One that is gone is left out."""
        if not ids:
            return {}
        self.ask("subscribe_entities", entity_ids=list(ids))
        while (first := self.receive(ANSWER_SECONDS)).get("id") != self._number:
            pass
        self.ask("unsubscribe_events", subscription=self._number)
        found = first["event"]["a"].items()
        return {id: {"state": each["s"], "attributes": each["a"]} for id, each in found}

    def act(self, service: str, entity_id: str, data: Mapping[str, Any]) -> None:
        """Every call names its one entity, so none can reach the whole house."""
        domain = entity_id.partition(".")[0].replace("group", "homeassistant")
        if not self.dry_run:
            given = {**data, "entity_id": entity_id}
            self.ask("call_service", domain=domain, service=service, service_data=given)

    def enquire(self, service: str, entity_id: str, **data: Any) -> Any:
        """For a service that only answers."""
        given = {"service": service, "service_data": {**data, "entity_id": entity_id}}
        domain = entity_id.partition(".")[0]
        return self.ask("call_service", domain=domain, return_response=True, **given)["response"][
            entity_id
        ]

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
        self._dry_run = dry_run
        self._token = settings.ha_token.get_secret_value()
        self._is_refused = False

    @contextmanager
    def socket(self) -> Iterator[Socket]:
        """A refused token is not sent again, or Home Assistant may ban the robot's address."""
        if self._is_refused:
            raise HomeUnavailable(_BAD_TOKEN)
        address = f"{self.url.replace('http', 'ws', 1)}/api/websocket"
        try:
            with connect(
                address,
                open_timeout=CONNECT_SECONDS,
                close_timeout=1,
                max_size=MOST_MESSAGE_BYTES,
                proxy=None,
            ) as connection:
                socket = Socket(connection, dry_run=self._dry_run)
                socket.receive(CONNECT_SECONDS)
                connection.send(json.dumps({"type": "auth", "access_token": self._token}))
                if (answer := socket.receive(ANSWER_SECONDS).get("type")) != "auth_ok":
                    self._is_refused = answer == "auth_invalid"
                    raise HomeUnavailable(_BAD_TOKEN)
                yield socket
        except (OSError, WebSocketException, json.JSONDecodeError) as error:
            raise self._unreachable(error) from error

    def get(self, route: str, **query: str) -> Any:
        """For what only its REST API has. None if it has no such thing."""
        try:
            response = httpx.get(
                f"{self.url}/api/{route}",
                params=query,
                headers={"Authorization": f"Bearer {self._token}"},
                timeout=httpx.Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS),
                verify=ssl.create_default_context() if self.url.startswith("https") else False,
                trust_env=False,
            )
            return response.json() if response.is_success else None
        except (httpx.HTTPError, json.JSONDecodeError) as error:
            raise self._unreachable(error) from error

    def scene(self, id: str) -> dict[str, Any]:
        """The state that a scene gives each entity. It is shown only for those of the editor."""
        found = self.get(f"config/scene/config/{quote(id, safe='')}") or {}
        return dict(found.get("entities") or {})

    def _unreachable(self, error: Exception) -> HomeUnavailable:
        cause = str(error).partition("\n")[0] or type(error).__name__
        return HomeUnavailable(
            f"No Home Assistant answers at {self.url} ({cause}). Check that it runs, and HA_URL."
        )
