"""One connection to the server. It opens for a wake, and closes itself when nobody uses it.

Threads: one of its own connects and writes, and another reads. So no caller waits for the network.
"""

import json
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection

from hey_reachy.core.threads import unattended
from hey_reachy.features.realtime.connecting import ServerLost

MOST_EVENTS = 5000  # two minutes of sound
UNUSED_SECONDS = 5.0
POLL_SECONDS = 0.05
CANCEL = '{"type": "response.cancel"}'

ServerEvent = dict[str, Any]


class Session:
    def __init__(self, connect: Callable[[], ClientConnection]) -> None:
        self.opened_at: float | None = None
        self.failure: ServerLost | None = None
        self._outbox: queue.Queue[str] = queue.Queue(MOST_EVENTS)
        self._inbox: queue.Queue[ServerEvent] = queue.Queue(MOST_EVENTS)
        self._is_over = threading.Event()
        self._used_at = time.monotonic()
        unattended(self._run, connect)

    @property
    def is_over(self) -> bool:
        return self._is_over.is_set()

    def send(self, kind: str, **fields: Any) -> None:
        """It waits in order until the connection is open."""
        self._used_at = time.monotonic()
        try:
            if not self.is_over:
                self._outbox.put_nowait(json.dumps({"type": kind, **fields}))
        except queue.Full:
            self._fail(ServerLost("it takes nothing more"))

    def receive(self, seconds: float) -> ServerEvent | None:
        """None if nothing came in that time."""
        self._used_at, was_over = time.monotonic(), self.is_over
        with suppress(queue.Empty):
            return self._inbox.get(timeout=0 if was_over else seconds)
        if was_over:
            raise self.failure or ServerLost("the session is over")
        return None

    def close(self) -> None:
        """What waits is not sent."""
        self._is_over.set()

    def _fail(self, failure: ServerLost) -> None:
        if not self.is_over:
            self.failure = failure
            self.close()

    def _run(self, connect: Callable[[], ClientConnection]) -> None:
        try:
            with connect() as socket:
                self.opened_at = time.monotonic()
                unattended(self._read, socket)
                while not self.is_over and time.monotonic() < self._used_at + UNUSED_SECONDS:
                    with suppress(queue.Empty):
                        socket.send(self._outbox.get(timeout=POLL_SECONDS))
                self.close()
                socket.send(CANCEL)  # or a response that is under way would keep the server's slot
        except ServerLost as error:
            self._fail(error)
        except ConnectionClosed as error:
            self._fail(ServerLost(error))
        finally:
            self.close()

    def _read(self, socket: ClientConnection) -> None:
        try:
            while True:
                self._inbox.put_nowait({"type": "", **json.loads(socket.recv())})
        except (ConnectionClosed, ValueError, TypeError, queue.Full) as error:
            self._fail(ServerLost(str(error) or "it sends too much"))
