"""The four tools for the calendar."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from hey_reachy.abilities.calendar.diary import Diary
from hey_reachy.abilities.calendar.events import MOST_TITLE_CHARS, Event
from hey_reachy.abilities.calendar.scheduling import moved, scheduled, start_and_end
from hey_reachy.core.errors import require_short
from hey_reachy.skills.built_in import SkillGroup, daily_job
from hey_reachy.skills.deed import Deed, Guard, Thing
from hey_reachy.skills.plan import Arguments, Ask, Call, Option, Steps
from hey_reachy.skills.result import NotDone, Question, Result, Sentence
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import own_phrases, result_words
from hey_reachy.words.moments import Unclear, time_words
from hey_reachy.words.periods import DAY
from hey_reachy.words.spans import Span, span_of
from hey_reachy.words.wording import capitalised, plain_words, some_of, stems

MOST_TOLD, MOST_COMING, MOST_AT_ONCE = 8, 3, 20
SEARCHED = 366 * DAY

a_change = partial(daily_job, effect="changes", repeatable=False)


def _bound(tool: str, wording: Wording, **said: str) -> Steps:
    """A later time amends the earlier one, so "in the evening" can answer a question."""
    given = dict(wording.known)
    for name, words in said.items():
        old, new = (start_and_end(each) for each in (given.get(name, ""), words))
        if name.endswith("when") and old and new and not new[1] and tool != "read_calendar":
            words = f"{old[0].amended_by(new[0])}{f' until {old[1]}' if old[1] else ''}"
        given |= {name: words} if words else {}
    return (Call(tool, given),)


@dataclass(eq=False)
class CalendarSkills(SkillGroup):
    table = "calendar"
    diary: Diary
    _last: list[Event] = field(default_factory=list)
    """What was last spoken of, for "move it"."""

    def _search(self, about: str, when: str) -> tuple[list[Event], Span, bool]:
        """Those that share the most words with `about`, and whether every calendar answered."""
        require_short(MOST_TITLE_CHARS, about=about, when=when)
        now = datetime.now()
        span = span_of(when, now) if when else Span(now, now + SEARCHED, "")
        events, is_whole = self.diary.between(span.start, span.end)
        wanted = stems(own_phrases("calendar", "any_event").removed_from(plain_words(about)))
        texts = (f"{each.title} {each.place}".replace("'s", "") for each in events)
        scores = [len(wanted & stems(plain_words(each))) for each in texts]
        least = max([len(wanted) / 2, *scores])
        found = [each for each, score in zip(events, scores, strict=True) if score >= least]
        return found, span, is_whole

    def _bind_reading(self, wording: Wording) -> Steps:
        about = wording.words("text", "name", "place")
        return _bound("read_calendar", wording, when=_time_in(wording), about=about)

    @daily_job(effect="reads", bind=_bind_reading)
    def read_calendar(self, when: str = "", about: str = "", if_any: bool = False) -> Result:
        """Tell the events of a day, or find an event in the calendar.

        Args:
            when: optional, in words, such as tomorrow or next week
            about: optional, words of the event's title
            if_any: true to say nothing where there is none
        """
        events, span, is_whole = self._search(about, when)
        is_one_day = span.end - span.start <= DAY
        self._last = events = events if when else events[:MOST_COMING]
        told = [f"{e.title} {e.when(with_its_day=not is_one_day)}" for e in events]
        if len(events) == 1 and events[0].place:
            told[0] += result_words("event_place", place=events[0].place)
        key = "you_have" if events else "no_such_event" if about else "no_events"
        lead = f"{span.words} " * bool(is_one_day or (when and not events))
        words = result_words(key, when=lead, names=some_of(told, MOST_TOLD), about=about)
        words = capitalised(words) + result_words("some_unread") * (not is_whole)
        return Sentence(words=words, is_spoken=bool(events) or not if_any)

    def _bind_adding(self, wording: Wording) -> Steps:
        is_the_title = wording.asked_for == "title"
        title = wording.take_all() if is_the_title else wording.passage("text", "name")
        when = wording.words("time", "new_time", answers="when")
        return _bound("add_event", wording, title=title, when=when, place=wording.words("place"))

    @a_change(bind=_bind_adding, undo=lambda _: Call("undo_change"))
    def add_event(self, title: str, when: str, place: str = "") -> Result:
        """Put an event in the calendar.

        Args:
            title: what it is
            when: in words, such as Friday at 3 pm, or tomorrow from 12 to 2
            place: optional
        """
        try:
            return self.add(title, when, place)
        except Unclear as question:
            call = Call("add_event", {"title": title, "when": when, "place": place})
            return Question(ask=Ask(str(question), call, "when"))

    def add(self, title: str, when: str, place: str = "") -> Result:
        require_short(MOST_TITLE_CHARS, title=title, when=when, place=place)
        now = datetime.now()
        event = scheduled(Event.of(title, now, now, place), when, now)
        self.diary.add(event)
        self._last = [event]
        key = "series_added" if event.rule else "event_added"
        return Sentence(words=result_words(key, event=event))

    def _meant(self, call: Call) -> list[Event] | Result:
        """Of a series, only its next one counts. A result tells why none is meant, or asks."""
        which, when = (call.arguments.get(name, "") for name in ("which", "when"))
        if not (which or when):
            which = " ".join(each.id for each in self._last)
            if not which or self._last[1:]:
                return Question(ask=Ask(result_words("which_event"), call, "which"))
        is_by_id = which.startswith("#")
        found = self.diary.with_ids(which.split()) if is_by_id else self._search(which, when)[0]
        firsts = {(e.title, (e.is_repeated and not when) or e.start): e for e in reversed(found)}
        found = [*reversed(firsts.values())][:MOST_AT_ONCE]
        is_a_whole_day = call.tool == "remove_event" and (is_by_id or not which)
        if found[1:] and not is_a_whole_day:
            calls = (Call(call.tool, call.arguments | {"which": each.id}) for each in found)
            return Question.which(list(map(Option, map(str, found), calls)))
        return found or NotDone(words=result_words("no_event_found"))

    def _bind_change(self, wording: Wording) -> Steps:
        """In "no, at four", any time is the new one."""
        new_when = wording.words("new_time", *["time"] * bool(wording.known), answers="new_when")
        return _bound("change_event", wording, **_which_in(wording), new_when=new_when)

    @a_change(bind=_bind_change, undo=lambda _: Call("undo_change"))
    def change_event(self, new_when: str, which: str = "", when: str = "") -> Result:
        """Move an event in the calendar.

        Args:
            new_when: in words, such as Monday, 4 pm or an hour later
            which: optional, words of its title
            when: optional, the day that it is on now
        """
        call = Call("change_event", {"new_when": new_when, "which": which, "when": when})
        if isinstance(found := self._meant(call), Result):
            return found
        try:
            new = moved(found[0], new_when, datetime.now())
        except Unclear as question:
            return Question(ask=Ask(str(question), call, "new_when"))
        self.diary.move(found[0], new)
        self._last = [new]
        return Sentence(words=result_words("event_moved", names=new))

    def _remove(self, given: Arguments) -> Deed:
        """With no day named, a series goes as a whole. The question says so."""
        if isinstance(found := self._meant(Call("remove_event", given)), Result):
            return Deed.giving(found)
        is_whole = not given["when"] and any(each.is_repeated for each in found)
        names = some_of(list(map(str, found))) + result_words("and_its_repeats") * is_whole
        removing = partial(self.diary.remove, found, with_their_repeats=is_whole)
        return replace(
            Deed.giving(Sentence(words=result_words("events_removed", names=names)), removing),
            things=tuple(Thing(each.id, "", Guard.YES, Guard.YES) for each in found),
            words=result_words("removing", names=names),
            arguments=given | {"which": " ".join(each.id for each in found)},
        )

    def _bind_removal(self, wording: Wording) -> Steps:
        return _bound("remove_event", wording, **_which_in(wording))

    @a_change(is_typed=True, reach=_remove, bind=_bind_removal)
    def remove_event(self, which: str = "", when: str = "") -> Arguments:
        """Delete an event from the calendar. The robot asks first.

        Args:
            which: optional, words of its title
            when: optional, its day
        """
        return {"which": which, "when": when}


def _which_in(wording: Wording) -> dict[str, str]:
    return {"which": wording.words("text", "name", answers="which"), "when": _time_in(wording)}


def _time_in(wording: Wording) -> str:
    """One that is no stretch of time, such as "after school", is left to be named."""
    said = " ".join(each.text for each in wording.unused if each.role == "time").removesuffix("'s")
    if not (when := time_words(said)) or when.repeat or when.back:
        return ""
    wording.take("time")
    return said
