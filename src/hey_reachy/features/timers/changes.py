"""What each change makes of a timer. Nothing here is stored."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Literal, get_args

from hey_reachy.features.timers.repeats import Repeat
from hey_reachy.features.timers.schedule import Unclear, scheduled
from hey_reachy.features.timers.timer import Timer, new_timer_id
from hey_reachy.language.locale import result_words
from hey_reachy.language.moments import TimeWords

Change = Literal["add", "subtract", "pause", "resume", "restart", "move", "snooze"]
CHANGES = get_args(Change)
SNOOZE_SECONDS = 9 * 60
HALF_A_DAY = 720  # minutes


def can_take(timer: Timer, change: Change) -> bool:
    if change == "pause":
        return bool(timer.seconds) and timer.paused_seconds is None
    if change == "resume":
        return timer.paused_seconds is not None
    return change != "restart" or bool(timer.seconds)


def with_seconds_left(timer: Timer, seconds: float, now: datetime, *, is_paused: bool) -> Timer:
    return timer.changed(
        due=now.timestamp() + seconds, paused_seconds=seconds if is_paused else None
    )


def shifted(timer: Timer, seconds_left: float, by: float, now: datetime) -> Timer:
    if seconds_left + by < 1:
        raise Unclear(result_words("too_little_left"))
    if timer.seconds:
        is_paused = timer.paused_seconds is not None
        return with_seconds_left(timer, seconds_left + by, now, is_paused=is_paused)
    repeat = timer.repeat and _starting(timer.repeat, timer.repeat.first + timedelta(seconds=by))
    return timer.changed(due=timer.due + by, repeat=repeat)


def moved(timer: Timer, when: TimeWords, now: datetime) -> Timer:
    """What the words leave out stays as it was."""
    timer, at = timer.changed(paused_seconds=None), timer.at
    if timer.kind == "timer" and when.is_a_bare_number:
        when = TimeWords(length=f"{when.clock} minutes")
    if when.length:
        return scheduled(timer, when, now)
    if when.clock and not when.minutes_of_day():  # "half past"
        when = TimeWords(clock=f"{at:%I %M}", half=f"{at:%p}".lower()).amended_by(when)
    elif not when.clock and not when.part:
        when = replace(when, clock=f"{at:%I %M}", half=when.half or f"{at:%p}".lower())
    elif len(minutes := when.minutes_of_day()) > 1:
        is_nearer_in_the_morning = abs(minutes[0] - 60 * at.hour - at.minute) <= HALF_A_DAY / 2
        when = replace(when, half="am" if is_nearer_in_the_morning else "pm")
    if when.day or when.span or when.repeat or when.part == "tonight":
        return _with_exceptions_of(timer.repeat, scheduled(timer, when, now), now)
    if not timer.repeat:
        return scheduled(timer, replace(when, day=f"{at:%B %d %Y}".lower()), now)
    first = datetime.combine(timer.repeat.first, scheduled(timer, when, now).at.time())
    return _with_exceptions_of(
        timer.repeat, timer.changed(repeat=_starting(timer.repeat, first)), now
    )


def _with_exceptions_of(old: Repeat | None, timer: Timer, now: datetime) -> Timer:
    """Its skipped days and its end outlast a change of its days."""
    if not (old and timer.repeat):
        return timer
    kept = {"skipped": old.skipped, "last": timer.repeat.last or old.last}
    if not (later := timer.changed(repeat=timer.repeat.model_copy(update=kept)).following(now)):
        raise Unclear(result_words("time_has_passed"))
    return later[0]


def without_days(timer: Timer, days: list[date], now: datetime) -> list[Timer]:
    """A repeating one, with no ring on those days. Empty if no other ring is left."""
    assert timer.repeat
    skipped = sorted(day for day in {*timer.repeat.skipped, *days} if day >= now.date())
    return timer.changed(repeat=timer.repeat.model_copy(update={"skipped": skipped})).following(now)


def one_ring(timer: Timer, due: float) -> Timer:
    """A copy that rings once."""
    return timer.changed(id=new_timer_id(), due=due, repeat=None, paused_seconds=None)


def _starting(repeat: Repeat, first: datetime) -> Repeat:
    return repeat.model_copy(update={"first": first})
