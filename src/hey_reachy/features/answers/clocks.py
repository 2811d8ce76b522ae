"""Compares clocks: in two places, or now and at another hour."""

import math
import re
from dataclasses import replace
from datetime import datetime, timedelta

from hey_reachy.features.answers.places import Place
from hey_reachy.language.lengths import spoken_length
from hey_reachy.language.locale import result_words
from hey_reachy.language.moments import spoken_clock, spoken_moment, time_words

DAYTIME = range(7, 19)


def difference(place: Place, other: Place, now: datetime) -> str:
    place, other = (place, other) if place.zone else (other, place)
    one, two = (each.clock(now).replace(tzinfo=None) for each in (place, other))
    ahead = (one - two).total_seconds()
    key = "zone_ahead" if ahead > 0 else "zone_behind" if ahead else "zone_same"
    said = result_words(key, place=place.name, other=other.name, length=spoken_length(abs(ahead)))
    return said[0].upper() + said[1:]


def same_moment(at: str, place: Place, other: Place, now: datetime) -> str:
    """`at` is on the other's clock. An hour with no AM or PM is in the daytime."""
    when = time_words(at)
    if not (times := when.readings(other.clock(now).replace(tzinfo=None)) if when else []):
        return result_words("no_clock")
    given = other.moment(max(times, key=lambda each: each.hour in DAYTIME))
    found = place.clock(given)
    key = "clock_in" if given.date() == found.date() else "clock_and_day_in"
    one, two = (
        result_words(key if e.zone else f"{key}_here", time=spoken_clock(t), at=t, place=e.name)
        for t, e in ((given, other), (found, place))
    )
    return result_words("conversion", given=one, found=two)


def time_until(words: str, now: datetime, *, is_past: bool) -> str | None:
    """Or since. None for words that hold no time of day. "2030" is a year."""
    when = None if re.fullmatch(r"20\d\d", words) else time_words(words)
    if not when or (is_past and when.day not in ("", "today")):
        return None
    times = replace(when, day="").readings(now - timedelta(1)) if is_past else when.readings(now)
    if not times:
        return None
    at = max(times) if is_past else min(times)
    minutes = max(abs(math.ceil((at.timestamp() - now.timestamp()) / 60)), 1)
    key, length = "clock_past" if is_past else "clock_ahead", spoken_length(60 * minutes)
    moment = spoken_moment(at, now) if when.day else result_words("at_clock", time=spoken_clock(at))
    return result_words(key, length=length, moment=moment)
