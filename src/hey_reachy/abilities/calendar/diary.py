"""All the calendars as one. The voice and the page change them through it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from hey_reachy.abilities.calendar.caldav import CalDav
from hey_reachy.abilities.calendar.calendars import FileCalendar, HomeCalendar, LinkedCalendar
from hey_reachy.abilities.calendar.events import CalendarUnavailable, Event
from hey_reachy.core.errors import carrying_on
from hey_reachy.core.threads import from_each
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.pipeline.undo.last_change import LastChange
from hey_reachy.words.locale import result_words
from hey_reachy.words.periods import DAY

MOST_OF_THE_HOME = 12


@dataclass(frozen=True)
class Diary:
    own: FileCalendar
    account: CalDav | None
    links: Sequence[LinkedCalendar]
    home: Home
    last_change: LastChange

    def between(self, start: datetime, end: datetime) -> tuple[list[Event], bool]:
        """The earliest is first. Also tells whether every calendar has answered."""
        calendars, is_whole = [self.own, *filter(None, [self.account]), *self.links], False
        with carrying_on():
            calendars, is_whole = [*calendars, *self._of_the_home()], True
        answers = from_each(lambda each: each.between(start, end), calendars)
        events = dict.fromkeys(each for answer in answers for each in answer)
        if not (is_whole := is_whole and len(answers) == len(calendars)) and not events:
            raise CalendarUnavailable("Not all calendars could be read.")
        return sorted(events, key=lambda each: each.start), is_whole

    def with_ids(self, ids: Sequence[str]) -> list[Event]:
        days = [datetime.fromisoformat(each[1:11]) for each in ids]
        return [each for each in self.between(min(days), max(days) + DAY)[0] if each.id in ids]

    def add(self, event: Event) -> None:
        takers = (each for each in self._of_the_home() if each.takes_events())
        (self.account or next(takers, self.own)).add(event)
        self._offer_to_undo(event, None)

    def move(self, old: Event, new: Event) -> None:
        old.calendar.change(old, new)
        self._offer_to_undo(new, old)

    def remove(self, events: Sequence[Event], *, with_their_repeats: bool) -> None:
        self.last_change.offer(lambda: result_words("cannot_undo"))
        for each in events:
            each.calendar.change(each, None, with_its_repeats=with_their_repeats)

    def _offer_to_undo(self, made: Event, before: Event | None) -> None:
        def take_back() -> str:
            for each in self.with_ids([made.id]):
                each.calendar.change(each, before, with_its_repeats=not before)
                key = "event_moved" if before else "events_removed"
                return result_words(key, names=before or made)
            return ""

        self.last_change.offer(take_back)

    def _of_the_home(self) -> list[HomeCalendar]:
        ids = self.home.known_layout().shared("calendar") if self.home.is_set_up else []
        return [HomeCalendar(self.home.client, each) for each in ids[:MOST_OF_THE_HOME]]
