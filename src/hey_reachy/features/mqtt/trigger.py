"""Requests from the action topic. Each runs once, and only while it is fresh."""

import logging
import time
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from threading import Event

from hey_reachy.core.errors import Notice
from hey_reachy.features.mqtt.payloads import Control, Message, RefusedPayload, read_payload
from hey_reachy.features.mute.switch import MuteSwitch
from hey_reachy.features.planning.routing import Router
from hey_reachy.features.queue.queue import Queue

log = logging.getLogger(__name__)

MOST_REMEMBERED_IDS = 1000
REMEMBER_SECONDS = 600.0


@dataclass(frozen=True)
class _Seen:
    at: float
    started: Event
    finished: Event

    @property
    def counts(self) -> bool:
        """One that was dropped never ran, so it may be sent again."""
        was_dropped = self.finished.is_set() and not self.started.is_set()
        return not was_dropped and time.monotonic() < self.at + REMEMBER_SECONDS


@dataclass(frozen=True)
class MqttTrigger:
    """It runs on the MQTT client's I/O thread, so it never waits."""

    router: Router
    queue: Queue
    mute: MuteSwitch
    max_age_seconds: float
    is_trusted: bool
    _seen: OrderedDict[Hashable, _Seen] = field(default_factory=OrderedDict)
    _notice: Notice = field(default_factory=Notice)

    def receive(self, topic: str, payload: bytes, expiry_seconds: int | None) -> bool:
        try:
            message = read_payload(payload, self.router, self.max_age_seconds)
        except RefusedPayload as reason:
            log.warning("MQTT: refused a payload, as %s. Send short UTF-8 text or JSON.", reason)
            return True
        if message is Control.STOP:
            self.queue.stop_everything(by_guest=not self.is_trusted)
        elif isinstance(message, Control):
            self.mute.set(muted=message is Control.MUTE, by_guest=not self.is_trusted)
        elif (seen := self._seen.get(message.key)) and seen.counts:
            self._notice.warn(
                f"MQTT: ignored the id {message.request.id!r}, which has come before."
            )
        else:
            self._submit(message, expiry_seconds)
        return True

    def _submit(self, message: Message, expiry_seconds: int | None) -> None:
        now, fresh_for = time.monotonic(), self.max_age_seconds - message.age_seconds
        if expiry_seconds is not None:
            fresh_for = min(fresh_for, expiry_seconds + 1)  # the broker counts whole seconds
        request = replace(message.request, expires_at=now + fresh_for, is_guest=not self.is_trusted)
        self.queue.submit(request)
        # A flood of drops must not push out the ids of those that ran.
        if message.key and (seen := _Seen(now, request.started, request.finished)).counts:
            self._seen[message.key] = seen
            self._seen.move_to_end(message.key)
            if len(self._seen) > MOST_REMEMBERED_IDS:
                self._seen.popitem(last=False)
