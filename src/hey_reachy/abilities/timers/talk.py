"""What the robot says about a timer, and what the tools for timers return."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime

from hey_reachy.abilities.timers.timer import Timer, words_for
from hey_reachy.skills.result import Result
from hey_reachy.words.days import WEEKDAYS
from hey_reachy.words.lengths import spoken_length
from hey_reachy.words.locale import phrases, result_words
from hey_reachy.words.moments import spoken_clock, spoken_day, spoken_moment
from hey_reachy.words.number_words import ordinal
from hey_reachy.words.repeats import WEEKEND, WORKING_DAYS, Repeat
from hey_reachy.words.wording import capitalised, listed, plain_words, some_of, to_you

MOST_READ_OUT = 8


def name_of(timer: Timer) -> str:
    """It follows "your"."""
    if timer.reminder:
        return f"order {timer.reminder}" if timer.calls else f"reminder {to_you(timer.reminder)}"
    if timer.label.lower().split()[-1:] == [timer.kind]:
        return timer.label
    if timer.kind == "timer" and timer.seconds:
        return f"{timer.label or spoken_length(timer.seconds, plural=False)} timer"
    return f"{timer.label or spoken_clock(timer.at)} {timer.kind}"


def told_apart(timers: Sequence[Timer]) -> list[str]:
    """Their names, with a time or a place in the row where two are alike."""
    names = list(map(name_of, timers))
    names = [
        f"{_plain_name(timer)} {when_of(timer)}"
        if names.count(name) > 1 and not timer.seconds
        else name
        for timer, name in zip(timers, names, strict=True)
    ]
    seen = Counter[str]()
    for place, name in enumerate(tuple(names)):
        seen[name] += 1
        if seen[name] > 1 or name in names[place + 1 :]:
            names[place] = f"{ordinal(seen[name])} {name}"
    return [f"your {name}" for name in names]


def when_of(timer: Timer) -> str:
    now = datetime.now()
    if not (repeat := timer.repeat):
        return spoken_moment(timer.at, now)
    until = f", until {spoken_moment(repeat.last, now).removeprefix('at ')}" if repeat.last else ""
    if repeat.unit == "second":
        return f"{_how_often(repeat)}, next {spoken_moment(timer.at, now)}{until}"
    day = spoken_day(timer.at.date(), now.date())
    at = repeat.sun.event if repeat.sun else spoken_clock(timer.at)
    return f"{_how_often(repeat)} at {at}, next {day}{until}"


def confirmation(timer: Timer) -> str:
    if timer.kind == "timer" and timer.seconds:
        length = f" for {spoken_length(timer.seconds)}" if timer.label else ""
        return f"Your {name_of(timer)} is set{length}."
    when = when_of(timer)
    when = f"in {spoken_length(timer.seconds)}, {when}" if timer.seconds else when
    if timer.calls:
        return f"I'll {timer.reminder.partition(' ')[2]} {when}."
    if timer.kind == "reminder":
        return f"I'll remind you {f'{to_you(timer.reminder)} {when}'.strip()}."
    return f"Your {_plain_name(timer)} will ring {when}{timer.sound and f', with {timer.sound}'}."


def status(timer: Timer, seconds_left: float) -> str:
    if timer.seconds is None or (timer.calls and timer.paused_seconds is None):
        return f"your {_plain_name(timer)} is {when_of(timer)}"
    left = round(seconds_left / 60) * 60 if seconds_left > 300 else max(1, round(seconds_left))
    has = "has" if timer.paused_seconds is None else "is paused, with"
    return f"your {name_of(timer)} {has} {spoken_length(left)} left"


def ringing(timer: Timer, *, missed: bool) -> str:
    if missed:
        due = spoken_moment(timer.at, datetime.now())
        missed_one = f"I missed your {name_of(timer)}. It was due {due}."
        return f"{missed_one} I haven't done it." if timer.calls else missed_one
    if timer.kind == "timer":
        return f"Your {name_of(timer)} is done."
    return f"This is your {name_of(timer)}."


def with_a_lead(reminder: str) -> str:
    """So that it can follow "I'll remind you"."""
    words, reminder = plain_words(reminder), reminder.strip()
    if words[:1] == [result_words("reminder_for")]:
        return result_words("reminder_about", words=reminder.partition(" ")[2])
    if not words or words_for("reminder_leads").opens(words):
        return reminder
    lead = "reminder_that" if phrases("subjects").opens(words) else "reminder_about"
    return result_words("reminder_to" if phrases("verbs").opens(words) else lead, words=reminder)


def _plain_name(timer: Timer) -> str:
    """For a sentence that also tells its time."""
    return name_of(timer) if timer.reminder or timer.label else timer.kind


def _how_often(repeat: Repeat) -> str:
    if repeat.unit == "second":
        length = spoken_length(repeat.count)
        return f"every {length.removeprefix('1 ') if repeat.count in (60, 3600) else length}"
    unit = repeat.unit if repeat.count == 1 else f"{repeat.count} {repeat.unit}s"
    if not repeat.weekdays:
        return f"every {unit}"
    named = {(*WORKING_DAYS,): "weekday", (*WORKING_DAYS, *WEEKEND): "day"}
    each = [WEEKDAYS.split()[n].title() for n in repeat.weekdays]
    days = named.get((*repeat.weekdays,)) or listed(each)
    return f"every {days}" if repeat.count == 1 else f"every {unit} on {days}"


class TimerSet(Result):
    timers: list[Timer]

    @property
    def text(self) -> str:
        return " ".join(map(confirmation, self.timers))


class TimerList(Result):
    timers: list[Timer]
    seconds_left: list[float]

    @property
    def text(self) -> str:
        each = some_of(list(map(status, self.timers, self.seconds_left)), MOST_READ_OUT)
        return f"{capitalised(each)}."


class TimersChanged(TimerList):
    """As they are now."""


class NoTimers(Result):
    kinds: list[str]
    day: date | None = None
    is_narrowed: bool = False

    @property
    def text(self) -> str:
        if self.is_narrowed or not (self.kinds or self.day):
            return result_words("no_such_timer" if self.is_narrowed else "no_timers")
        kinds = listed([f"{kind}s" for kind in self.kinds or ("alarm", "reminder")], "or")
        day = f" {spoken_day(self.day, date.today())}" if self.day else ""
        return result_words("no_such_timers", kinds=kinds, day=day)


class TimersCancelled(Result):
    names: list[str]
    skipping: list[Timer]
    """Those that repeat, and lost only the rings on some days."""
    days: list[date]

    @property
    def text(self) -> str:
        said = [result_words("timers_cancelled", names=some_of(self.names))] if self.names else []
        for timer in self.skipping:
            days = [spoken_day(day, date.today()) for day in self.days]
            when = days[0] if len(days) == 1 else result_words("those_days")
            said += [result_words("skipped", name=name_of(timer), day=when, rings=when_of(timer))]
        return " ".join(said)
