"""Accepts Home Assistant's connections. Each has a thread."""

import base64
import logging
import socket
from collections.abc import Callable
from contextlib import suppress

from noise.exceptions import NoiseInvalidMessage

from hey_reachy.core.serving import listen_on
from hey_reachy.core.threads import unattended
from hey_reachy.links.satellite.session import Link, Session

log = logging.getLogger(__name__)

MOST_CONNECTIONS = 8


class Server:
    def __init__(self, host: str, port: int, key: str, begin: Callable[[Link], Session]) -> None:
        self._listening = listen_on(host, port, "Change SATELLITE_HOST or SATELLITE_PORT.")
        self.address: tuple[str, int] = self._listening.getsockname()[:2]
        self._key = base64.b64decode(key)
        self._begin = begin
        self._sessions: dict[socket.socket, Session] = {}

    def accept(self) -> float:
        try:
            peer, (host, *_) = self._listening.accept()
        except OSError:
            if self._listening.fileno() < 0:
                return 0
            raise
        if len(self._sessions) < MOST_CONNECTIONS:
            self._sessions[peer] = self._begin(Link(peer))
            unattended(self._serve, peer, host)
        else:
            peer.close()
        return 0

    def report_volume(self, _: object) -> None:
        for session in tuple(self._sessions.values()):
            with suppress(OSError):  # its own thread reports the loss
                session.report_volume()

    def close(self) -> None:
        listening = socket.socket(fileno=self._listening.detach())
        for each in (listening, *self._sessions):
            with suppress(OSError):  # it has just ended
                each.shutdown(socket.SHUT_RDWR)
        listening.close()

    def _serve(self, peer: socket.socket, host: str) -> None:
        session = self._sessions[peer]
        try:
            session.link.shake_hands(self._key, session.identity.name, session.identity.mac)
            session.serve()
        except (OSError, NoiseInvalidMessage) as error:
            # Home Assistant tries a wrong key whenever a device is added, and reports its own.
            log.debug("The satellite's connection to %s ended: %r", host, error)
        finally:
            del self._sessions[peer]
            peer.close()
