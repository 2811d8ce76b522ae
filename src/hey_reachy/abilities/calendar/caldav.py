"""The calendars of one CalDAV account (RFC 4791). docs/decisions.md says why no library does it."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urljoin
from xml.etree import ElementTree

from hey_reachy.abilities.calendar import ical
from hey_reachy.abilities.calendar.events import Calendar, CalendarUnavailable, Event
from hey_reachy.core.fetching import fetch

NAMES = 'xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"'
FINDING = f"""<propfind {NAMES}><prop><resourcetype/><current-user-principal/><c:calendar-home-set/>
<c:supported-calendar-component-set/></prop></propfind>"""
QUERY = f"""<c:calendar-query {NAMES}><prop><getetag/><c:calendar-data/></prop><c:filter>
<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">
<c:time-range start="{{:%Y%m%dT%H%M%SZ}}" end="{{:%Y%m%dT%H%M%SZ}}"/>
</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"""
LEADS = (".//{*}calendar-home-set/{*}href", ".//{*}current-user-principal/{*}href")
MOST_HOPS, MOST_CALENDARS = 4, 10


@dataclass(eq=False)
class CalDav:
    url: str
    """Of one calendar, or of the server."""
    login: tuple[str, str]
    dry_run: bool = False
    _found: Sequence[str] = ()

    def calendars(self) -> Sequence[str]:
        self._found = self._found or self._find_from(self.url)[:MOST_CALENDARS]
        return self._found

    def between(self, start: datetime, end: datetime) -> list[Event]:
        query, events = QUERY.format(start.astimezone(UTC), end.astimezone(UTC)), []
        for url, row in (e for each in self.calendars() for e in self._ask(each, "REPORT", query)):
            if data := row.findtext(".//{*}calendar-data"):
                whole = ical.parsed(data.encode(), "What the CalDAV server sent")
                stored = _Stored(self, url, row.findtext(".//{*}getetag") or "*", whole)
                events += ical.events_in(whole, start, end, stored)
        return events

    def add(self, event: Event) -> None:
        ical.add(whole := ical.parsed(None, ""), event)
        url = f"{self.calendars()[0].rstrip('/')}/{uuid.uuid4()}.ics"
        self.write(url, whole, {"If-None-Match": "*"})

    def write(self, url: str, whole: Any, condition: dict[str, str]) -> None:
        """One that has no event left is deleted."""
        headers = condition | {"Content-Type": "text/calendar; charset=utf-8"}
        method, data = ("PUT", whole.to_ical()) if whole.events else ("DELETE", None)
        if not self.dry_run:
            fetch(url, method, content=data, headers=headers, auth=self.login)

    def _find_from(self, url: str) -> list[str]:
        for _ in range(MOST_HOPS):
            rows = self._ask(url, "PROPFIND", FINDING)
            if own := [at for at, row in rows if _holds_events(row)]:
                return own
            leads = (row.findtext(path) for path in LEADS for _, row in rows)
            if not (lead := next(filter(None, leads), None)):
                break
            url = urljoin(url, lead)
        raise CalendarUnavailable("CALDAV_URL leads to no calendar.")

    def _ask(self, url: str, method: str, body: str) -> list[tuple[str, ElementTree.Element]]:
        headers = {"Depth": "1", "Content-Type": "application/xml; charset=utf-8"}
        answer = fetch(url, method, content=body, headers=headers, auth=self.login)
        try:
            rows = ElementTree.fromstring(answer).findall("{*}response")
        except ElementTree.ParseError as error:
            raise CalendarUnavailable("CALDAV_URL is no CalDAV server.") from error
        return [(urljoin(url, row.findtext("{*}href")), row) for row in rows]


@dataclass(eq=False)
class _Stored(Calendar):
    """One event or series. It is written only if nobody has changed it since it was read."""

    account: CalDav
    url: str
    version: str
    whole: Any

    def change(self, old: Event, new: Event | None, *, with_its_repeats: bool = False) -> None:
        ical.change(self.whole, old, new, with_its_repeats=with_its_repeats)
        self.account.write(self.url, self.whole, {"If-Match": self.version})


def _holds_events(row: ElementTree.Element) -> bool:
    kinds = [each.get("name") for each in row.findall(".//{*}comp")] or ["VEVENT"]
    return row.find(".//{*}resourcetype/{*}calendar") is not None and "VEVENT" in kinds
