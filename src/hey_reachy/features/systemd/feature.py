"""Tells systemd that the assistant is ready, and that it is still well."""

import logging
import os
import socket
from functools import partial

from hey_reachy.core.lasting import Lasting
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode

log = logging.getLogger(__name__)


class SystemdFeature:
    """The watchdog is fed only while every part is healthy."""

    def __init__(self, life: Lifetime, lasting: Lasting, mode: Mode) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._life = life
        if mode.is_live and address:
            life.when_ready(partial(self._send, "READY=1"))
            life.on_stop(
                lambda: self._send("WATCHDOG=1" if lasting.is_restarting else "STOPPING=1")
            )
            if microseconds := int(os.environ.get("WATCHDOG_USEC", 0)):
                life.repeat("The watchdog", partial(self._feed, pause=microseconds / 3e6))

    def _feed(self, pause: float) -> float:
        if stuck := self._life.stuck_parts():
            log.error("The %s is stuck, so systemd will start the assistant again.", stuck[0])
        else:
            self._send("WATCHDOG=1")
        return pause

    def _send(self, message: str) -> None:
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.settimeout(1)
                sender.sendto(message.encode(), self._address)
        except OSError as error:
            log.warning("Cannot tell systemd %s: %s.", message, error)
