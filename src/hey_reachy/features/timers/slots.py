"""The types of value in a sentence about a timer. Each takes a text in plain form."""

from datetime import datetime

from hey_reachy.language.locale import phrases
from hey_reachy.language.moments import Moment, moment_in
from hey_reachy.language.wording import number_of

MOST_TIME_WORDS = 10
MOST_LABEL_WORDS = 3
MOST_NAMING_WORDS = 6
WAKING_HOURS = range(4, 12)


def length(text: str) -> str | None:
    """A bare number counts in minutes."""
    text = text if number_of(text) is None else f"{text} minutes"
    return text if (moment := _moment(text)) and moment.seconds else None


def when(text: str) -> str | None:
    """It must sound like a time: "a table for 4" is not at four."""
    return text if phrases("time_leads").opens(text.split()) and _moment(text) else None


def clock(text: str) -> str | None:
    """A time of day, for which a bare number will do."""
    if not (moment := _moment(text)) or moment.seconds:
        return None
    return text


def waking(text: str) -> str | None:
    """Nobody asks to be woken at seven in the evening without saying so."""
    if not (moment := _moment(text)):
        return None
    morning = _moment(early := f"{text} in the morning")
    said = [word.lstrip("0123456789") for word in text.split()]
    is_open = not (moment.seconds or phrases("parts_of_day").found_in(said))
    return early if is_open and morning and morning.at.hour in WAKING_HOURS else text


def label(text: str) -> str | None:
    words = text.split()
    is_odd = phrases("no_labels", "more_time", "time_words").found_in(words)
    is_odd |= any(word[0].isdigit() for word in words)
    return None if is_odd or len(words) > MOST_LABEL_WORDS else text


def reminder(text: str) -> str | None:
    words = text.split()
    is_whole = 0 < phrases("reminder_leads").length_at(words) < len(words)
    return text if is_whole and not phrases("more_time").found_in(words) else None


def timers(text: str) -> str | None:
    """Words that name one or more, such as "the pasta timer" or "my reminder to call Sam"."""
    words = text.split()
    kind = phrases("timer_kinds").index_in(words)
    name, rest = words[:kind], words[kind + 1 :]
    if kind == len(words) or kind > MOST_NAMING_WORDS or phrases("no_timer_name").found_in(name):
        return None
    goes_on = phrases("timer_details").opens(rest) and not phrases("another_order").found_in(rest)
    return text if goes_on or not rest else None


def _moment(text: str) -> Moment | None:
    words = text.split()
    # A filler that ends it, as in "at five about the tea", belongs to the other words.
    if not words or len(words) > MOST_TIME_WORDS or words[-1] in phrases("loose_ends"):
        return None
    return moment_in(text, datetime.now())


def kinds(text: str) -> str | None:
    """As in "alarms", or "timers and reminders"."""
    words = phrases("timer_kinds").removed_from(text.split())
    is_one = phrases("timer_kinds").opens(text.split()) and phrases("timer_kinds").found_in(
        text.split()[-1:]
    )
    return text if is_one and words in ([], ["and"], ["or"]) else None


def day(text: str) -> str | None:
    return text if text in phrases("days") or text == "today" else None
