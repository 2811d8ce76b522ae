"""Takes the requests of `ask`, and the questions of `doctor`, from other processes."""

import logging
import queue
import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from hey_reachy.brain.task import Task
from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import Event, Ready, ToolFinished, WakeFinished, WakeStarted
from hey_reachy.core.instance import Line
from hey_reachy.loop.request import Request
from hey_reachy.loop.worker import Worker
from hey_reachy.triggers.routing import Router

log = logging.getLogger(__name__)

MOST_CALLERS = 16
IDLE_SECONDS = 86_400.0
HEARTBEAT_SECONDS = 1.0
MOST_EVENTS = 1000


@dataclass
class Handover:
    """An event subscriber. Each caller has a thread of its own."""

    server: socket.socket
    router: Router
    worker: Worker
    hello: Callable[[], dict[str, Any]]
    probe: Callable[[str], tuple[str, str]]
    _mail: dict[str | int, queue.Queue[Event]] = field(default_factory=dict)
    _running: str | int = ""
    _room: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(MOST_CALLERS))

    def __call__(self, event: Event) -> None:
        if isinstance(event, Ready):
            threading.Thread(target=self._accept, name="handover", daemon=True).start()
        elif isinstance(event, WakeStarted | WakeFinished | ToolFinished):
            if isinstance(event, WakeStarted):
                self._running = event.request_id
            mail = self._mail.get(getattr(event, "request_id", self._running))
            if mail and (isinstance(event, WakeFinished) or mail.qsize() < MOST_EVENTS):
                mail.put(event)

    def _accept(self) -> None:
        while self.server.fileno() != -1:
            try:
                connection, _ = self.server.accept()
            except OSError as error:
                log.debug("A command could not be let in: %s", error)
                time.sleep(1)
                continue
            if self._room.acquire(blocking=False):
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()
            else:
                connection.close()

    def _serve(self, connection: socket.socket) -> None:
        try:
            with closing(Line(connection)) as line:
                line.send(self.hello())
                while True:
                    asked = line.receive(IDLE_SECONDS)
                    if "probe" in asked:
                        line.send(self._probed(str(asked["probe"])))
                    else:
                        self._ask(line, str(asked.get("text", "")), asked.get("profile"))
        except Unavailable as error:
            log.debug("A caller has gone: %s", error)
        finally:
            self._room.release()

    def _probed(self, part: str) -> dict[str, str]:
        try:
            status, detail = self.probe(part)
        except Unavailable as error:
            status, detail = "fail", str(error)
        return {"status": status, "detail": detail}

    def _ask(self, line: Line, text: str, profile: str | None) -> None:
        action = self.router.spoken(text)
        if isinstance(action, Task):
            action = replace(action, profile=profile)
        request = Request("text", text.strip(), action)
        mail = self._mail[request.id] = queue.Queue()
        self.worker.submit(request)
        try:
            while True:
                try:
                    event = mail.get(timeout=HEARTBEAT_SECONDS)
                except queue.Empty:
                    line.send({})  # each end learns that the other is still there
                    continue
                line.send({"event": event.name, **asdict(event)})
                if isinstance(event, WakeFinished):
                    return
        finally:
            request.stop.set()  # as after Ctrl-C in the caller
            del self._mail[request.id]
