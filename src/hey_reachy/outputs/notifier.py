"""Tells systemd that the assistant is ready, and that it is still well."""

import logging
import os
import socket
import threading
from collections.abc import Callable, Mapping

from hey_reachy.core.events import Event, Ready

log = logging.getLogger(__name__)


class Notifier:
    """An event subscriber. The watchdog is fed only while every part is healthy."""

    def __init__(self, address: str, health: Mapping[str, Callable[[], bool]]) -> None:
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._health = health
        self._closing = threading.Event()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Ready):
            self._send("READY=1")
            if microseconds := int(os.environ.get("WATCHDOG_USEC", 0)):
                pause = microseconds / 3e6
                threading.Thread(target=self._feed, args=(pause,), daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        self._send("STOPPING=1")

    def _feed(self, pause: float) -> None:
        while not self._closing.wait(pause):
            if stuck := [part for part, is_healthy in self._health.items() if not is_healthy()]:
                log.error("The %s is stuck, so systemd will start the assistant again.", stuck[0])
            else:
                self._send("WATCHDOG=1")

    def _send(self, message: str) -> None:
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.settimeout(1)
                sender.sendto(message.encode(), self._address)
        except OSError as error:
            log.warning("Cannot tell systemd %s: %s.", message, error)
