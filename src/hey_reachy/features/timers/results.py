"""What the tools for timers return."""

from datetime import date

from hey_reachy.features.timers import talk
from hey_reachy.features.timers.timer import Timer
from hey_reachy.language.locale import result_words
from hey_reachy.language.moments import spoken_day
from hey_reachy.language.wording import listed, some_of
from hey_reachy.skills.result import Result

MOST_READ_OUT = 8


class TimerSet(Result):
    timers: list[Timer]

    @property
    def text(self) -> str:
        return " ".join(map(talk.confirmation, self.timers))


class TimerList(Result):
    timers: list[Timer]
    seconds_left: list[float]

    @property
    def text(self) -> str:
        each = some_of(list(map(talk.status, self.timers, self.seconds_left)), MOST_READ_OUT)
        return f"{each[0].upper()}{each[1:]}."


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
            said += [
                result_words(
                    "skipped", name=talk.name_of(timer), day=when, rings=talk.when_of(timer)
                )
            ]
        return " ".join(said)
