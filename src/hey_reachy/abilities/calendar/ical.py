"""Reads and changes iCalendar data. Its libraries are loaded only when a calendar is used."""

import re
import uuid
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from hey_reachy.abilities.calendar.events import Calendar, CalendarUnavailable, Event

MOST_EVENTS = 5000
OFTEN = re.compile("SECONDLY|MINUTELY")  # a series with such a rule is left out


def parsed(data: bytes | None, name: str) -> Any:
    """None gives an empty one."""
    import icalendar

    if data is None:
        return icalendar.Calendar.new(prodid="-//Hey Reachy//EN")
    try:
        return icalendar.Calendar.from_ical(data.decode("utf-8-sig"))
    except ValueError as error:
        raise CalendarUnavailable(f"{name} is not iCalendar data in UTF-8.") from error


def events_in(whole: Any, start: datetime, end: datetime, calendar: Calendar) -> list[Event]:
    import recurring_ical_events

    sane, events = whole.copy(), []
    sane.subcomponents = [e for e in whole.subcomponents if not OFTEN.search(str(e.get("RRULE")))]
    repeated = {e.get("UID") for e in whole.events if {"RRULE", "RDATE", "RECURRENCE-ID"} & {*e}}
    query = recurring_ical_events.of(sane, skip_bad_series=True)
    for part in query.between(start.astimezone(), end.astimezone())[:MOST_EVENTS]:
        if part.get("STATUS") != "CANCELLED":
            event = Event.of(part.get("SUMMARY"), part.start, part.end, part.get("LOCATION"))
            is_repeated = part.get("UID") in repeated
            events.append(replace(event, calendar=calendar, original=part, is_repeated=is_repeated))
    return events


def add(whole: Any, event: Event) -> None:
    import icalendar

    uid = str(uuid.uuid4())
    part = icalendar.Event.new(uid=uid, summary=event.title, location=event.place or None)
    part.start, part.end = _times(event)
    if event.rule:
        part.add("RRULE", icalendar.vRecur.from_ical(event.rule))
    whole.add_component(part)


def change(whole: Any, old: Event, new: Event | None, *, with_its_repeats: bool) -> None:
    """One of a series becomes an exception, and the series stays as it is."""
    own, is_one_of_many = old.original, old.is_repeated and not with_its_repeats
    which = own.decoded("RECURRENCE-ID")
    parts = [each for each in whole.events if each.get("UID") == own.get("UID")]
    if not (parts and own.get("UID")):
        raise CalendarUnavailable("That event is no longer there, or has no UID.")
    gone = [e for e in parts if not is_one_of_many or e.decoded("RECURRENCE-ID", None) == which]
    whole.subcomponents = [e for e in whole.subcomponents if not any(e is each for each in gone)]
    if new:
        own.pop("DURATION", None)
        own.start, own.end = _times(new)
        own["SEQUENCE"] = max(each.sequence for each in parts) + 1
        if not is_one_of_many:
            del own["RECURRENCE-ID"]
        whole.add_component(own)
    elif is_one_of_many:
        for first in (each for each in parts if "RECURRENCE-ID" not in each):
            first.add("EXDATE", which)


def _times(event: Event) -> tuple[date, date]:
    """One that repeats has no zone, so that it keeps its hour in summer time."""
    return (event.start, event.end) if event.rule and not event.is_all_day else event.times
