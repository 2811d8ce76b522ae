"""The page's routes for timers, alarms and reminders. Times of day are the robot's own."""

from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body

from hey_reachy.abilities.timers import changes, talk
from hey_reachy.abilities.timers.changes import Change, Changing, scheduled
from hey_reachy.abilities.timers.picking import Naming
from hey_reachy.abilities.timers.ringing import Keeping
from hey_reachy.abilities.timers.timer import MOST_WORDS_CHARS, Timer
from hey_reachy.core.errors import UsageError, WrongField
from hey_reachy.core.serving import Name, require_version, version_of
from hey_reachy.words.days import WEEKDAYS, date_words
from hey_reachy.words.moments import TimeWords, Unclear, time_words, times_in
from hey_reachy.words.repeats import Repeat

Label = Annotated[str, Body(max_length=MOST_WORDS_CHARS)]
Weekdays = Annotated[list[Literal[0, 1, 2, 3, 4, 5, 6]] | None, Body()]
LONGEST_MINUTES = 24 * 60
EDITED = {"first_due", "label", "repeat"}


def add_routes(api: APIRouter, keeping: Keeping) -> None:
    timers, ringing = keeping.timers, keeping.ringing

    def named(id: str) -> Timer:
        if timer := next((each for each in timers.all() if each.id == id), None):
            return timer
        raise UsageError("That one is no longer set.")

    @api.get("/timers")
    def listed() -> dict[str, Any]:
        shown = [
            {
                "id": each.id,
                "name": talk.name_of(each),
                "label": each.label,
                "counts_down": each.seconds is not None
                and (each.kind == "timer" or timers.seconds_left(each) < LONGEST_MINUTES * 60),
                "due": each.due,
                "repeats": bool(each.repeat),
                "version": version_of(each.model_dump(include=EDITED)),
                "seconds_left": timers.seconds_left(each),
                "is_paused": each.paused_seconds is not None,
                "when": talk.when_of(each),
                "clock": f"{each.at:%H:%M}",
                "weekdays": _weekdays(each.repeat) if each.kind == "alarm" else None,
            }
            for each in timers.all()
        ]
        return {"timers": shown}

    @api.post("/timers")
    def start(minutes: Annotated[float, Body(ge=0.1, le=LONGEST_MINUTES)], label: Label) -> None:
        seconds = round(minutes * 60)
        due = datetime.now().timestamp() + seconds
        keeping.replace([], [Timer(due=due, seconds=seconds, label=label.strip())])

    @api.post("/reminders")
    def remind(text: Label, when: Name) -> None:
        """`when` is in words, as the voice takes it."""
        blank = Timer(due=0, kind="reminder", reminder=talk.with_a_lead(text))
        try:
            new = [scheduled(blank, each, datetime.now()) for each in times_in(when)]
        except Unclear as question:
            raise WrongField("when", str(question)) from question
        if not new:
            raise WrongField("when", "Give a time, such as: every Monday at 8 am.")
        keeping.replace([], new)

    @api.patch("/timers")
    def change(id: Name, change: Annotated[Change | Literal["skip"], Body()]) -> str:
        """It adds a minute, or skips the next ring. Returns the ticket for Undo."""
        old = named(id)
        if change == "skip":
            new = changes.without_days(old, [old.at.date()], datetime.now()) if old.repeat else []
        else:
            by_a_minute = Changing(change, Naming.of("", ""), time_words("1 minute"), False)
            new = by_a_minute.made_of(old, timers)
        return keeping.replace([old], new)

    @api.put("/alarms")
    def set_alarm(
        clock: Annotated[time, Body()],
        label: Label = "",
        id: Name = "",
        weekdays: Weekdays = None,
        day: Annotated[date | None, Body()] = None,
        version: Name = "",
    ) -> None:
        """With no weekdays given, it keeps its days. With an empty list, it rings once."""
        old = [named(id)] if id else []
        for each in old:
            require_version(version, each.model_dump(include=EDITED), talk.when_of(each))
        timer = (old[0] if old else Timer(due=0, kind="alarm")).changed(label=label.strip())
        if day and weekdays:
            raise WrongField("day", "Give a date or days to repeat on, and not both.")
        when = TimeWords(day=date_words(day) if day else "").at(clock)
        if weekdays is not None and weekdays != _weekdays(timer.repeat):
            days = " and ".join(WEEKDAYS.split()[each] for each in sorted(weekdays))
            when = replace(when, repeat=days and f"every {days}")
            timer = timer if days else timer.changed(repeat=None)
        try:
            new = _at(timer, when, keeps_its_day=bool(old) and not day)
        except Unclear as question:
            raise WrongField("clock", str(question)) from question
        keeping.replace(old, [new])

    @api.delete("/timers")
    def cancel(id: Name) -> str:
        return keeping.replace([named(id)], [])

    @api.get("/ringing")
    def rings() -> list[str]:
        """With a reminder that was only said, until someone has seen it."""
        return list(map(talk.name_of, ringing.now if ringing.is_noticed else ringing.lately))

    @api.post("/ringing/snooze")
    def snooze() -> None:
        due = datetime.now().timestamp() + changes.SNOOZE_SECONDS
        keeping.snooze([changes.one_ring(timer, due) for timer in ringing.lately])

    @api.delete("/ringing")
    def dismiss() -> None:
        ringing.dismiss()


def _at(timer: Timer, when: TimeWords, *, keeps_its_day: bool) -> Timer:
    """If the new time has passed on its day, one that rings once takes the next such time."""
    if timer.repeat:
        return changes.moved(timer, when, datetime.now())
    with suppress(Unclear):
        if keeps_its_day:
            return changes.moved(timer, when, datetime.now())
    return scheduled(timer, when, datetime.now())


def _weekdays(repeat: Repeat | None) -> list[int] | None:
    """None for a repeat that ticking days cannot express."""
    if not repeat:
        return []
    if repeat.count > 1 or repeat.unit not in ("day", "week"):
        return None
    return [*range(7)] if repeat.unit == "day" else [*repeat.weekdays] or [repeat.first.weekday()]
