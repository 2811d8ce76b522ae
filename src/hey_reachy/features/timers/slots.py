"""The types of value in a sentence about a timer. Each takes a text in plain form."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from hey_reachy.features.timers.words import words_for
from hey_reachy.language.lengths import length_in
from hey_reachy.language.locale import phrases
from hey_reachy.language.moments import REPEAT, TimeWords, time_words, times_in
from hey_reachy.language.wording import number_of

MOST_TIME_WORDS = 14
MOST_LABEL_WORDS = 3
MOST_NAMING_WORDS = 7
WAKING_HOURS = range(4, 12)
NAP_ENDS_AT, LONGEST_NAP = 18, timedelta(hours=3)


def length(text: str) -> str | None:
    is_a_length = any(each.seconds for each in _times(text)) and not text.endswith(" later")
    return text if is_a_length else None


def minutes(text: str) -> str | None:
    """For a timer, a bare number counts in minutes. For an alarm it is an hour."""
    return length(text if number_of(text) is None else f"{text} minutes")


def extra(text: str) -> str | None:
    """As in "five more minutes"."""
    return length(text) if words_for("more").found_in(text.split()) else None


def when(text: str) -> str | None:
    """It must sound like a time: "a table for 4" is not at four."""
    words, times = text.split(), _times(text)
    if any(len(each.clock) == 3 and each.is_a_bare_number for each in times):
        return None  # "bake it at 200"
    is_plain = any(each.half or each.repeat or (each.day and each.clock) for each in times)
    is_led = words_for("time_leads").opens(words) or text.endswith(" from now")
    is_a_day = any(each.day for each in times) and not phrases("loose_ends", "of").opens(words)
    return (
        text
        if times and (is_led or is_a_day or (is_plain and words[0] not in words_for("no_lead")))
        else None
    )


def clock(text: str) -> str | None:
    """A time of day, for which a bare number will do."""
    times = _times(text)
    return text if times and not times[0].length else None


def waking(text: str) -> str | None:
    """Nobody asks to be woken at seven in the evening without saying so."""
    if not (times := _times(text)):
        return None
    now = datetime.now()
    if len(readings := times[-1].readings(now)) < 2 or times[-1].end:
        return text
    morning, evening = readings
    is_a_nap = evening.hour < NAP_ENDS_AT and evening - now < LONGEST_NAP and not times[-1].repeat
    return f"{text} in the morning" if morning.hour in WAKING_HOURS and not is_a_nap else text


def label(text: str) -> str | None:
    words = text.split()
    is_odd = words_for("no_labels", "others_alarms", "kinds").found_in(words)
    is_odd |= phrases("hesitating").found_in(words)
    is_odd |= any(time_words(word) or length_in(f"1 {word}") for word in words) or any(
        word[0].isdigit() for word in words
    )
    return None if is_odd or len(words) > MOST_LABEL_WORDS else text


def reminder(text: str) -> str | None:
    words = text.split()
    has_a_lead = 0 < words_for("reminder_leads").length_at(words) < len(words)
    return subject(text) if has_a_lead else None


def subject(text: str) -> str | None:
    """What a reminder is about. A repeat in it would mean that the time was not read whole."""
    words = text.split()
    repeats = (text[: found.start()].split()[-1:] for found in REPEAT.finditer(text))
    if not all(map(phrases("determiners").found_in, repeats)):  # but "my daily walk" is a thing
        return None
    if words_for("day_leads").opens(words):  # "on our wedding day", which it cannot date
        return None
    if phrases("question_words").opens(words) or words[-1] in phrases("loose_ends"):
        return None
    return None if words_for("more_time").found_in(words) or times_in(text) else text


def timers(text: str) -> str | None:
    """Words that name one or more, such as "the pasta timer" or "my reminder to call Sam"."""
    words = text.split()
    at = words_for("kinds").index_in(words)
    name, rest = words[:at], words[at + 1 :]
    if at == len(words):
        return text if text in words_for("pointing") else None
    if at > MOST_NAMING_WORDS or words_for("no_timer_name", "others_alarms").found_in(name):
        return None
    goes_on = words_for("timer_details", "time_leads").opens(rest)
    return text if not rest or (goes_on and not words_for("another_order").found_in(rest)) else None


def kind(text: str) -> str | None:
    return text if text in words_for("kinds") else None


def kinds_in(words: Sequence[str]) -> frozenset[str]:
    named = (re.sub(r"'?s$", "", word) for word in words if kind(word))
    return frozenset("timer" if each == "countdown" else each for each in named)


def longest_time(words: Sequence[str]) -> tuple[int, int, TimeWords] | None:
    """Where it starts and ends, and its parts."""
    for size in range(min(len(words), MOST_TIME_WORDS), 0, -1):
        for start in range(len(words) - size + 1):
            if times := _times(" ".join(words[start : start + size])):
                return start, start + size, times[0]
    return None


def _times(text: str) -> Sequence[TimeWords]:
    words = text.split()
    # A filler that ends it, as in "at five about the tea", belongs to the other words.
    is_loose = not words or words[-1] in phrases("loose_ends", "time_openers", "bare_joins", "of")
    return [] if is_loose or words[0] in phrases("bare_joins") else times_in(text)
