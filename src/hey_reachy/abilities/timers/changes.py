"""Works out when a timer rings, and what each change makes of it. Nothing here is stored."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Literal

from hey_reachy.abilities.timers.picking import Naming
from hey_reachy.abilities.timers.store import Timers
from hey_reachy.abilities.timers.timer import Timer, new_timer_id, words_for
from hey_reachy.words.days import DAY, SPAN, date_words, has_a_date_in_figures, with_numbered_days
from hey_reachy.words.locale import result_words
from hey_reachy.words.moments import TimeWords, Unclear, spoken_day, time_words
from hey_reachy.words.repeats import Repeat
from hey_reachy.words.wording import plain, plain_words

SHORTEST_REPEAT_SECONDS = 60
SOON = timedelta(hours=3)
# For an hour that is said with no half of the day. The first two hold where a day is named.
MORNING_HOURS = {"alarm": range(4, 12), "reminder": range(8, 12)}
DOUBTFUL_HOURS = {"alarm": range(0), "reminder": range(6, 8)}
NIGHT_HOURS = {"alarm": range(1, 4), "reminder": range(7)}
Change = Literal["add", "subtract", "pause", "resume", "restart", "move", "snooze"]
SNOOZE_SECONDS = 9 * 60
HALF_A_DAY = 720  # minutes


def scheduled(timer: Timer, when: TimeWords, now: datetime) -> Timer:
    """That timer, set for those words."""
    if seconds := when.seconds:  # local time would be an hour out across a change to summer time
        return timer.changed(due=now.timestamp() + seconds, seconds=seconds, repeat=None)
    timer = timer.changed(kind="alarm" if timer.kind == "timer" else timer.kind, seconds=None)
    if not (when.names_a_day or when.repeat):
        when = _with_the_day_in(timer.reminder, when)
    if not when.repeat:
        return timer.changed(due=_instant(_moment(timer, when, now), now), repeat=None)
    repeat = _repeat(timer, when, now)
    if not (first := repeat.after(now)):
        raise Unclear(result_words("time_has_passed"))
    return timer.changed(due=first, repeat=repeat)


def _instant(at: datetime, now: datetime) -> float:
    """When summer time ends, an hour comes twice, and the first may have passed."""
    return at.timestamp() if at.timestamp() > now.timestamp() else at.replace(fold=1).timestamp()


def _moment(timer: Timer, when: TimeWords, now: datetime) -> datetime:
    if when.span and not when.day:
        raise Unclear(result_words("which_day"))
    if not (dates := when.dates(now)):
        raise Unclear(result_words("no_such_day"))
    if not when.minutes_of_day():
        day = f" {spoken_day(dates[0], now.date())}" * bool(when.day)
        raise Unclear(result_words("what_time", day=day))
    if not (readings := when.readings(now)):
        raise Unclear(result_words("time_has_passed"))
    if not readings[1:]:
        return readings[0]
    morning, evening = readings
    if when.day not in ("", "today") or when.repeat:
        if words_for("in_the_evening").found_in(plain_words(f"{timer.label} {timer.reminder}")):
            return evening
        if morning.hour in DOUBTFUL_HOURS[timer.kind]:
            raise Unclear(result_words("which_half"))
        return morning if morning.hour in MORNING_HOURS[timer.kind] else evening
    nearest, other = sorted(readings)
    return other if nearest.hour in NIGHT_HOURS[timer.kind] and nearest - now > SOON else nearest


def _repeat(timer: Timer, when: TimeWords, now: datetime) -> Repeat:
    repeat = Repeat.of_words(when.repeat, now.replace(microsecond=0))
    if repeat.unit == "second" and repeat.count < SHORTEST_REPEAT_SECONDS:
        raise Unclear(result_words("too_often"))
    if repeat.unit == "second" and when == TimeWords(repeat=when.repeat, end=when.end):
        repeat.first = datetime.fromtimestamp(int(now.timestamp()) + repeat.count)
    elif repeat.unit == "second":
        repeat.first = _moment(timer, replace(when, repeat=""), now)
    elif not (when.day or repeat.weekdays or repeat.unit == "day"):
        raise Unclear(result_words("which_day"))
    else:
        repeat.first = _moment(timer, when, now)
        # "Every other Monday" begins with the next Monday.
        if first := repeat.changed(count=1).after(now):
            repeat.first = datetime.combine(datetime.fromtimestamp(first), repeat.first.time())
    if when.end:
        repeat.last = _end(when.end, repeat.first, now)
    return repeat


def _end(words: str, first: datetime, now: datetime) -> datetime:
    """Of "for 5 days", or "until Friday"."""
    end = time_words(re.sub(r"^ending", "until", re.sub(r"^for", "in", words)))
    if end and end.seconds:
        return datetime.fromtimestamp(now.timestamp() + end.seconds)
    if end and (readings := end.readings(first)):
        return min(readings)
    if end and end.day and not end.clock and (dates := end.dates(now)):
        return datetime.combine(dates[0], time.max)
    raise Unclear(result_words("no_such_day"))


def _with_the_day_in(reminder: str, when: TimeWords) -> TimeWords:
    """As in "about Friday's meeting". But to "pack for Friday" is for earlier."""
    words, found = with_numbered_days(plain(reminder)), {}
    if has_a_date_in_figures(words):
        raise Unclear(result_words("which_day"))
    for name, pattern in (("day", DAY), ("span", SPAN)):
        for day in pattern.finditer(words):
            is_aimed_at = words_for("aiming_at").found_in(words[: day.start()].split()[1:][-1:])
            is_a_rank = re.fullmatch(r"(the )?\d+\w\w|the \w+", day[0])  # "the 2nd floor"
            if ("'" in day[0] or not is_aimed_at) and not is_a_rank:
                found[name] = day[1]
    return replace(when, **found)


@dataclass(frozen=True)
class Changing:
    change: Change
    naming: Naming
    when: TimeWords | None
    names_none: bool

    def __str__(self) -> str:
        return f"{self.naming}, {self.change} {self.when or ''}".strip()

    def made_of(self, timer: Timer, timers: Timers) -> list[Timer]:
        """What takes its place. One that repeats is changed only on the day that is named."""
        change, when = self.change, self.when
        now, left = datetime.now(), timers.seconds_left(timer)
        if change in ("pause", "resume", "restart"):
            left = (timer.seconds or 0) if change == "restart" else max(left, 0)
            paused = left if change == "pause" else None
            return [timer.changed(due=now.timestamp() + left, paused_seconds=paused)]
        days = self.naming.dates if timer.repeat else []
        if ring := next(filter(None, map(timer.rings_on, days)), None):
            own = self.made_of(one_ring(timer, ring.timestamp()), timers)
            return [*without_days(timer, [ring.date()], now), *own]
        if change == "move" and when:
            return [moved(timer, when, now)]
        if change == "move" or not (when and when.seconds):
            raise Unclear(result_words("to_when" if change == "move" else "by_how_much"))
        return [_shifted(timer, left, when.seconds * (1 if change == "add" else -1), now)]


def can_take(timer: Timer, change: Change) -> bool:
    if change == "pause":
        return bool(timer.seconds) and timer.paused_seconds is None
    if change == "resume":
        return timer.paused_seconds is not None
    return change != "restart" or bool(timer.seconds)


def _shifted(timer: Timer, seconds_left: float, by: float, now: datetime) -> Timer:
    if (left := seconds_left + by) < 1:
        raise Unclear(result_words("too_little_left"))
    if timer.seconds:
        paused = None if timer.paused_seconds is None else left
        return timer.changed(due=now.timestamp() + left, paused_seconds=paused)
    repeat = timer.repeat and timer.repeat.changed(first=timer.repeat.first + timedelta(seconds=by))
    return timer.changed(due=timer.due + by, repeat=repeat)


def moved(timer: Timer, when: TimeWords, now: datetime) -> Timer:
    """What the words leave out stays as it was."""
    timer, at = timer.changed(paused_seconds=None), timer.at
    if timer.kind == "timer" and when.is_a_bare_number:
        when = TimeWords(length=f"{when.clock} minutes")
    if when.length:
        return scheduled(timer, when, now)
    if when.clock and not when.minutes_of_day():  # "half past"
        when = TimeWords().at(at).amended_by(when)
    elif not when.clock and not when.part:
        when = replace(when.at(at), half=when.half) if when.half else when.at(at)
    elif len(minutes := when.minutes_of_day()) > 1:
        is_nearer_in_the_morning = abs(minutes[0] - 60 * at.hour - at.minute) <= HALF_A_DAY / 2
        when = replace(when, half="am" if is_nearer_in_the_morning else "pm")
    if when.names_a_day or when.repeat:
        return _with_exceptions_of(timer.repeat, scheduled(timer, when, now), now)
    if not timer.repeat:
        return scheduled(timer, replace(when, day=date_words(at)), now)
    first = datetime.combine(timer.repeat.first, scheduled(timer, when, now).at.time())
    at_the_new_time = timer.changed(repeat=timer.repeat.changed(first=first))
    return _with_exceptions_of(timer.repeat, at_the_new_time, now)


def _with_exceptions_of(old: Repeat | None, timer: Timer, now: datetime) -> Timer:
    """Its skipped days and its end outlast a change of its days."""
    if not (old and timer.repeat):
        return timer
    repeat = timer.repeat.changed(skipped=old.skipped, last=timer.repeat.last or old.last)
    if not (later := timer.changed(repeat=repeat).following(now)):
        raise Unclear(result_words("time_has_passed"))
    return later[0]


def without_days(timer: Timer, days: list[date], now: datetime) -> list[Timer]:
    """A repeating one, with no ring on those days. Empty if no other ring is left."""
    assert timer.repeat
    skipped = sorted(day for day in {*timer.repeat.skipped, *days} if day >= now.date())
    return timer.changed(repeat=timer.repeat.changed(skipped=skipped)).following(now)


def one_ring(timer: Timer, due: float) -> Timer:
    """A copy that rings once."""
    return timer.changed(id=new_timer_id(), due=due, repeat=None, paused_seconds=None)
