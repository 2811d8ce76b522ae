"""What the robot says about a timer."""

from datetime import datetime

from hey_reachy.features.timers.store import Timer
from hey_reachy.language.moments import spoken_clock, spoken_length, spoken_moment
from hey_reachy.language.wording import to_you


def kind_of(timer: Timer) -> str:
    return "reminder" if timer.reminder else "alarm" if timer.seconds is None else "timer"


def name_of(timer: Timer) -> str:
    """It follows "your"."""
    if timer.reminder:
        return f"reminder {to_you(timer.reminder)}"
    if timer.seconds is None:
        return f"{timer.label or spoken_clock(datetime.fromtimestamp(timer.due))} alarm"
    return f"{timer.label or spoken_length(timer.seconds, plural=False)} timer"


def confirmation(timer: Timer) -> str:
    if timer.reminder:
        when = f"in {spoken_length(timer.seconds)}" if timer.seconds else _due(timer)
        return f"I'll remind you {to_you(timer.reminder)} {when}."
    if timer.seconds is None:
        return f"Your {timer.label} alarm will ring {_due(timer)}.".replace("  ", " ")
    length = f" for {spoken_length(timer.seconds)}" if timer.label else ""
    return f"Your {name_of(timer)} is set{length}."


def status(timer: Timer, seconds_left: float) -> str:
    if timer.seconds is None:
        name = name_of(timer) if timer.reminder or timer.label else "alarm"
        return f"your {name} is {_due(timer)}"
    left = round(seconds_left / 60) * 60 if seconds_left > 300 else max(1, round(seconds_left))
    return f"your {name_of(timer)} has {spoken_length(left)} left"


def ringing(timer: Timer, *, missed: bool) -> str:
    if missed:
        return f"I missed your {name_of(timer)}. It was due {_due(timer)}."
    if timer.reminder or timer.seconds is None:
        return f"This is your {name_of(timer)}."
    return f"Your {name_of(timer)} is done."


def _due(timer: Timer) -> str:
    return spoken_moment(datetime.fromtimestamp(timer.due), datetime.now())
