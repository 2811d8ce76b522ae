"""Finds a place's time zone or a date, and compares clocks."""

import math
import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import cache
from string import capwords
from typing import NamedTuple

import pytz

from hey_reachy.skills.result import Result
from hey_reachy.words.days import with_named_months
from hey_reachy.words.lengths import spoken_length
from hey_reachy.words.locale import Phrases, own_phrases, phrases, reply, result_words, skill_table
from hey_reachy.words.moments import TimeWords, spoken_clock, spoken_moment, time_words
from hey_reachy.words.wording import plain, plain_words

MOST_CITY_WORDS = 3
DAYTIME = range(7, 19)


class Place(NamedTuple):
    name: str
    zone: str
    """Empty for the robot's own."""
    note: str = ""

    def clock(self, at: datetime) -> datetime:
        return at.astimezone(pytz.timezone(self.zone) if self.zone else None)

    def moment(self, wall: datetime) -> datetime:
        return pytz.timezone(self.zone).localize(wall) if self.zone else wall.astimezone()


@cache
def zones_by_place() -> dict[str, str]:
    """A country is there only if it has one zone, or if the locale chooses one."""
    countries = {
        pytz.country_names[code]: zones[0]
        for code, zones in pytz.country_timezones.items()
        if len(zones) == 1
    }
    listed = (zone for zones in pytz.country_timezones.values() for zone in zones)
    cities = {zone.rpartition("/")[2].replace("_", " "): zone for zone in listed}
    more = skill_table("answers")["places"].items()
    named = {place: zone for zone, places in more for place in Phrases(places).all}
    return {plain(name): zone for name, zone in (countries | cities | named).items()}


def place_in(words: str) -> Place | None:
    """Of a city with its state or country, the city counts only if it is in that country."""
    around = own_phrases("answers", "around_a_place")
    said = around.before_trailing(around.after_leading(plain_words(words)))
    if not said or " ".join(said) in own_phrases("answers", "here"):
        return Place(result_words("you_here"), "")
    for cut in range(min(len(said), MOST_CITY_WORDS + 1)):
        city, area = _known(" ".join(said[:cut])), " ".join(said[cut:])
        region = (cut and _known(f"{area} state")) or _known(area)
        if region and not phrases("small_words").found_in(said[:cut]):
            countries = pytz.country_timezones.values()
            if city and any({city.zone, region.zone} <= {*zones} for zones in countries):
                return city
            return None if cut and region.note else region
    return None


def is_a_place(words: str) -> bool:
    return bool(_known(words.removeprefix("the ")))


def _known(words: str) -> Place | None:
    for name, (zone, said, *capital) in skill_table("answers")["zones"].items():
        if words in Phrases(said):
            note = result_words("several_zones", country=name) if capital else ""
            return Place(capital[0] if capital else name, zone, note)
    if zone := zones_by_place().get(f"the {words}"):
        return Place(f"the {words.title()}", zone)
    return Place(capwords(words), zone) if (zone := zones_by_place().get(words)) else None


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


def date_in(words: str, today: date, *, is_past: bool = False) -> date | None:
    """Of plain words. With no year, it is the next such day, or else the last."""
    words = re.sub(r"(?: in| of)? (1\d|20) ?(\d\d)$", r" in \1\2", with_named_months(words))
    when = time_words(f"on {words}")
    if not (when and when.day and when == TimeWords(day=when.day, span=when.span)):
        return None
    return next(iter(when.dates(datetime.combine(today, time(12)), is_past=is_past)), None)


class TimeThere(Result):
    place: str
    zone: str
    now: str
    note: str = ""

    @property
    def text(self) -> str:
        now = datetime.fromisoformat(self.now)
        key = "time_there" if now.date() == date.today() else "time_and_day_there"
        return self.note + result_words(key, place=self.place, time=spoken_clock(now), now=now)


class Day(Result):
    date: str
    days_ahead: int

    @property
    def text(self) -> str:
        day, days = datetime.fromisoformat(self.date), self.days_ahead
        near = {0: "day_today", 1: "day_tomorrow", -1: "day_yesterday"}
        key = near.get(days, "day_ahead" if days > 0 else "day_past")
        return result_words(key, date=f"{reply('date', now=day)}, {day.year}", days=abs(days))
