"""Carries events to subscribers. Each has its own thread and backlog, so none can slow a wake."""

import queue
from collections.abc import Callable
from concurrent.futures import wait

from hey_reachy.core.errors import Notice
from hey_reachy.core.events import Event, Subscriber
from hey_reachy.core.threads import unattended

BACKLOG_EVENTS = 20_000
FLUSH_SECONDS = 3.0


class EventBus:
    def __init__(self) -> None:
        self._mailboxes: list[_Mailbox] = []

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Returns the way to deliver what is waiting, and end the subscription."""
        self._mailboxes.append(mailbox := _Mailbox(subscriber))
        return mailbox.close

    def publish(self, event: Event) -> None:
        for mailbox in self._mailboxes:
            mailbox.post(event)


class _Mailbox:
    def __init__(self, subscriber: Subscriber) -> None:
        self._subscriber = subscriber
        self._backlog: queue.Queue[Event | None] = queue.Queue(BACKLOG_EVENTS)
        self._overflow = Notice()
        self._delivering = unattended(self._deliver)

    def post(self, event: Event | None) -> None:
        try:
            self._backlog.put_nowait(event)
            self._overflow.clear()
        except queue.Full:
            self._overflow.warn(f"{self._subscriber} is not keeping up, and misses events.")

    def close(self) -> None:
        self.post(None)
        wait([self._delivering], FLUSH_SECONDS)

    def _deliver(self) -> None:
        notice = Notice()  # a full or closed stream fails for every event
        while (event := self._backlog.get()) is not None:
            try:
                self._subscriber(event)
            except Exception as error:
                notice.warn(f"{self._subscriber} failed on an event, with {error!r}.", error)
