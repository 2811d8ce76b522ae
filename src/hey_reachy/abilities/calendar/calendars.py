"""The calendars that are a file, a link, or one of Home Assistant's."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from hey_reachy.abilities.calendar import ical
from hey_reachy.abilities.calendar.events import Calendar, CalendarUnavailable, Event
from hey_reachy.core import storage
from hey_reachy.core.fetching import fetch
from hey_reachy.links.home_assistant.client import Client

VERSION, VERSION_KEY = "1", "X-HEY-REACHY-VERSION"
FRESH_SECONDS = 300.0
CAN_ADD = 1  # a bit of `supported_features`


@dataclass(eq=False)
class FileCalendar(Calendar):
    """Any thread or process may use it. A file that cannot be read is never written."""

    file: Path
    dry_run: bool

    def between(self, start: datetime, end: datetime) -> list[Event]:
        with storage.explained(self.file):
            return ical.events_in(self._read(), start, end, self) if self.file.exists() else []

    def add(self, event: Event) -> None:
        with self._editing() as whole:
            ical.add(whole, event)

    def change(self, old: Event, new: Event | None, *, with_its_repeats: bool = False) -> None:
        with self._editing() as whole:
            ical.change(whole, old, new, with_its_repeats=with_its_repeats)

    def _read(self) -> Any:
        data = storage.bounded(self.file).read_bytes() if self.file.exists() else None
        return ical.parsed(data, str(self.file))

    @contextmanager
    def _editing(self) -> Iterator[Any]:
        with storage.explained(self.file), storage.editing_lock(self.file):
            if (whole := self._read()).setdefault(VERSION_KEY, VERSION) != VERSION:
                raise storage.StorageUnavailable(f"{self.file} is from a newer release. Upgrade.")
            yield whole
            if not self.dry_run:
                storage.write_whole(self.file, whole.to_ical().decode())


@dataclass(eq=False)
class LinkedCalendar(Calendar):
    url: str
    _kept: tuple[float, Any] | None = None

    def between(self, start: datetime, end: datetime) -> list[Event]:
        if not self._kept or time.monotonic() > self._kept[0] + FRESH_SECONDS:
            data = fetch(self.url.replace("webcal://", "https://", 1))
            self._kept = time.monotonic(), ical.parsed(data, "What one of CALENDAR_LINKS sent")
        return ical.events_in(self._kept[1], start, end, self)


@dataclass(eq=False)
class HomeCalendar(Calendar):
    client: Client
    id: str

    def takes_events(self) -> bool:
        with self.client.socket() as socket:
            states = socket.states([self.id]).values()
        return any(each["attributes"].get("supported_features", 0) & CAN_ADD for each in states)

    def between(self, start: datetime, end: datetime) -> list[Event]:
        span = {"start": start.astimezone().isoformat(), "end": end.astimezone().isoformat()}
        if (rows := self.client.get(f"calendars/{self.id}", **span)) is None:
            raise CalendarUnavailable(f"Home Assistant cannot read {self.id}.")
        return list(map(self._event, rows))

    def add(self, event: Event) -> None:
        fields = {"summary": event.title, "location": event.place, "rrule": event.rule}
        self._send("create", event=_with_times(fields, event))

    def change(self, old: Event, new: Event | None, *, with_its_repeats: bool = False) -> None:
        own = old.original
        occurrence = None if with_its_repeats else own["recurrence_id"]
        which = {"uid": own["uid"], "recurrence_id": occurrence}
        fields = {key: own.get(key) for key in ("summary", "location", "description")}
        if new:
            self._send("update", **which, event=_with_times(fields, new))
        else:
            self._send("delete", **which)

    def _event(self, own: dict[str, Any]) -> Event:
        start, end = _time(own["start"]), _time(own["end"])
        event = replace(Event.of(own["summary"], start, end, own.get("location")), calendar=self)
        return replace(event, original=own, is_repeated=bool(own.get("recurrence_id")))

    def _send(self, verb: str, **fields: Any) -> None:
        with self.client.socket() as socket:
            if not socket.dry_run:
                socket.ask(f"calendar/event/{verb}", entity_id=self.id, **fields)


def _time(given: dict[str, str]) -> date:
    if "date" in given:
        return date.fromisoformat(given["date"])
    return datetime.fromisoformat(given["dateTime"])


def _with_times(fields: dict[str, Any], event: Event) -> dict[str, Any]:
    start, end = (each.isoformat() for each in event.times)
    return {key: each for key, each in fields.items() if each} | {"dtstart": start, "dtend": end}
