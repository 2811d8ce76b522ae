"""Lets the owner of an app in with no token. The dashboard's link is the same for everyone."""

import os
import threading
import time
from contextlib import suppress

import psutil

from hey_reachy.core.errors import Unavailable
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Say
from hey_reachy.language.locale import reply

PUSH_SECONDS = 30.0
POLL_SECONDS = 0.05
MOST_MISSES = 5  # or a stranger could keep asking until someone happens to touch the robot


def is_own_program(client: tuple[str, int], port: int) -> bool:
    """Whether a process of this user made the connection. That user can read the token anyway."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):  # it has ended, or is another user's
            if process.uids().real == os.getuid() and any(
                each.laddr == tuple(client) and each.raddr and each.raddr.port == port
                for each in process.net_connections("tcp")
            ):
                return True
    return False


class AntennaPairing:
    """A push on an antenna shows that whoever asks is beside the robot. It outlasts restarts."""

    def __init__(self) -> None:
        self._waiting = threading.Lock()
        self._is_contested = False
        self._misses = 0

    def wait_for_a_push(self, body: Mover, queue: Queue) -> None:
        """Raises if none comes."""
        if self._misses >= MOST_MISSES:
            raise Unavailable("There were too many tries. Restart the app, and try again.")
        if not self._waiting.acquire(blocking=False):
            self._is_contested = True
            raise Unavailable("Another browser is asking too, so neither is let in. Try again.")
        try:
            self._is_contested = False
            self._misses += 1
            body.rouse()
            queue.submit(Request("text", "", Say(reply("pairing"))))
            self._watch(body, queue)
            self._misses = 0
        finally:
            self._waiting.release()

    def _watch(self, body: Mover, queue: Queue) -> None:
        deadline = time.monotonic() + PUSH_SECONDS
        while time.monotonic() < deadline:
            if (
                self._is_contested or queue.is_ringing
            ):  # a push may then be meant for something else
                raise Unavailable("An alarm or another browser came between. Try again.")
            if body.is_touched():
                return
            time.sleep(POLL_SECONDS)
        raise Unavailable("No antenna was pushed. Try again, and push one well to the side.")
