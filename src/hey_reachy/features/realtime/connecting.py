"""Opens a WebSocket to the owner's server, or to a session that Pollen's service allocates."""

import json
from urllib.parse import urlsplit

import httpx
import huggingface_hub
import tenacity
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect

from hey_reachy.core.addresses import THIS_MACHINE
from hey_reachy.core.errors import ModelUnavailable
from hey_reachy.features.realtime.settings import RealtimeSettings

ALLOCATOR = "https://pollen-robotics-reachy-mini-realtime-url.hf.space/session"
ALLOCATOR_AGENT = "reachy-mini-conversation-app"  # the name of the protocol's one known client
ALLOCATE_SECONDS, CONNECT_SECONDS = 10.0, 3.0
# A server has one slot, which it frees a moment after our last wake has left it.
RETRY_PAUSES = (0.1, 0.2, 0.7, 2.0)
MOST_EVENT_BYTES = 2**21


class ServerLost(ModelUnavailable):
    def __init__(self, cause: object) -> None:
        super().__init__(
            f"The realtime server failed ({cause}). Check that it runs, and HF_REALTIME_WS_URL."
        )


class _TurnedAway(Exception):
    pass


def open_socket(settings: RealtimeSettings, allocator: str = ALLOCATOR) -> ClientConnection:
    """Returns once the server has created a session."""
    trying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type((_TurnedAway, ConnectionClosed)),
        wait=tenacity.wait_chain(*map(tenacity.wait_fixed, RETRY_PAUSES)),
        stop=tenacity.stop_after_attempt(len(RETRY_PAUSES) + 1),
        reraise=True,
    )
    try:
        return trying(_open, settings, allocator)
    except (_TurnedAway, WebSocketException, httpx.HTTPError, OSError, ValueError) as error:
        raise ServerLost(str(error).partition("\n")[0] or type(error).__name__) from error


def _open(settings: RealtimeSettings, allocator: str) -> ClientConnection:
    url = settings.hf_realtime_ws_url or ""
    token = settings.hf_token.get_secret_value() if settings.hf_token else None
    if settings.hf_realtime_connection_mode == "deployed":
        token = token or huggingface_hub.get_token()  # a cached login goes to no other server
        url = _allocate(allocator, token)
    socket = connect(
        url,
        additional_headers={"Authorization": f"Bearer {token or 'DUMMY'}"},
        proxy=None if urlsplit(url).hostname in THIS_MACHINE else True,
        open_timeout=CONNECT_SECONDS,
        close_timeout=1,
        compression=None,
        max_size=MOST_EVENT_BYTES,
    )
    try:
        match json.loads(socket.recv(CONNECT_SECONDS)):
            case {"type": "session.created"}:
                return socket
            case {"error": {"message": message}}:
                raise _TurnedAway(message)
        raise ValueError("it does not speak the realtime protocol")
    except BaseException:
        socket.close()
        raise


def _allocate(allocator: str, token: str | None) -> str:
    """The robot's hardware id is optional, and is not sent."""
    headers = {"User-Agent": ALLOCATOR_AGENT}
    if token:
        headers["X-Reachy-Mini-Authorization"] = f"Bearer {token}"
    answer = httpx.post(allocator, json={}, headers=headers, timeout=ALLOCATE_SECONDS)
    match answer.raise_for_status().json():
        case {"connect_url": str(url)} if urlsplit(url).path.rstrip("/").endswith("/realtime"):
            return url.replace("http", "ws", url.startswith("http"))
    raise ValueError("it gave no address for a session")
