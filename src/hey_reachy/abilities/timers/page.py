"""The page's routes for timers, alarms and reminders. Times of day are the robot's own."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body

from hey_reachy.abilities.timers import changes, talk
from hey_reachy.abilities.timers.changes import scheduled
from hey_reachy.abilities.timers.ringing import Keeping
from hey_reachy.abilities.timers.timer import MOST_WORDS_CHARS, Timer
from hey_reachy.core.errors import UsageError, WrongField
from hey_reachy.core.serving import Name
from hey_reachy.words.days import WEEKDAYS
from hey_reachy.words.moments import TimeWords, Unclear
from hey_reachy.words.repeats import Repeat

Label = Annotated[str, Body(max_length=MOST_WORDS_CHARS)]
Weekdays = Annotated[list[Literal[0, 1, 2, 3, 4, 5, 6]] | None, Body()]
LONGEST_MINUTES = 24 * 60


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
                "counts_down": each.seconds is not None,
                "seconds_left": timers.seconds_left(each),
                "is_paused": each.paused_seconds is not None,
                "when": talk.when_of(each),
                "clock": f"{each.at:%H:%M}",
                "weekdays": _weekdays(each.repeat) if each.kind == "alarm" else None,
            }
            for each in timers.all()
        ]
        return {"timers": shown, "zone": f"{datetime.now().astimezone():%z}"}

    @api.post("/timers")
    def start(minutes: Annotated[float, Body(ge=0.1, le=LONGEST_MINUTES)], label: Label) -> None:
        seconds = round(minutes * 60)
        due = datetime.now().timestamp() + seconds
        keeping.replace([], [Timer(due=due, seconds=seconds, label=label.strip())])

    @api.patch("/timers")
    def pause(id: Name, is_paused: Annotated[bool, Body()]) -> None:
        left = max(0, timers.seconds_left(old := named(id)))
        new = changes.with_seconds_left(old, left, datetime.now(), is_paused=is_paused)
        keeping.replace([old], [new])

    @api.put("/alarms")
    def set_alarm(
        clock: Annotated[time, Body()], label: Label = "", id: Name = "", weekdays: Weekdays = None
    ) -> None:
        """With no weekdays given, it keeps its days. With an empty list, it rings once."""
        old = [named(id)] if id else []
        timer = (old[0] if old else Timer(due=0, kind="alarm")).changed(label=label.strip())
        days = " and ".join(WEEKDAYS.split()[day] for day in sorted(weekdays or ()))
        when = TimeWords(
            repeat=days and f"every {days}", clock=f"{clock:%I %M}", half=f"{clock:%p}".lower()
        )
        if weekdays is None or weekdays == _weekdays(timer.repeat):  # its days stay as they are
            when = replace(when, repeat="")
        elif not weekdays:
            timer = timer.changed(repeat=None)
        try:
            new = _at(timer, when, keeps_its_day=bool(old))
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
