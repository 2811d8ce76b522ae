"""Lets the owner of an app in with no token. The dashboard's link is the same for everyone."""

import os
import threading
from contextlib import suppress

import psutil

from hey_reachy.core.errors import Unavailable
from hey_reachy.features.body.mover import Mover
from hey_reachy.features.body.pushes import Pushes
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Say
from hey_reachy.language.locale import reply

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
        self._misses = 0

    def wait_for_a_push(self, body: Mover, pushes: Pushes, queue: Queue) -> None:
        """Raises if none comes."""
        if self._misses >= MOST_MISSES:
            raise Unavailable("There were too many tries. Restart the app, and try again.")
        self._misses += 1
        body.rouse()
        queue.submit(Request("text", "", Say(reply("pairing"))))
        match pushes.wait(threading.Event()):
            case "contested":
                raise Unavailable(
                    "An alarm, a question or another browser came between. Try again."
                )
            case "none":
                raise Unavailable(
                    "No antenna was pushed. Try again, and push one well to the side."
                )
        self._misses = 0
