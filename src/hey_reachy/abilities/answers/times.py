"""Finds a place's time zone or a date, and compares clocks."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from functools import cache
from string import capwords
from typing import Literal, NamedTuple

import pytz

from hey_reachy.skills.result import Result, Sentence
from hey_reachy.words.days import MONTHS, WEEKDAYS, with_named_months
from hey_reachy.words.lengths import spoken_length
from hey_reachy.words.locale import Phrases, own_phrases, phrases, reply, result_words, skill_table
from hey_reachy.words.moments import TimeWords, spoken_clock, spoken_moment, time_words
from hey_reachy.words.wording import capitalised, plain, plain_words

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


def _difference(place: Place, other: Place, now: datetime) -> str:
    place, other = (place, other) if place.zone else (other, place)
    one, two = (each.clock(now).replace(tzinfo=None) for each in (place, other))
    ahead = (one - two).total_seconds()
    key = "zone_ahead" if ahead > 0 else "zone_behind" if ahead else "zone_same"
    length = spoken_length(abs(ahead))
    return capitalised(result_words(key, place=place.name, other=other.name, length=length))


@dataclass(frozen=True)
class Clocks:
    there: Place | None
    base: Place | None
    is_difference: bool
    moments: tuple[datetime, ...] | None
    """What a time of day on the base's clock may mean. None if none was said."""


def clocks_in(place: str, other: str, at: str, *, is_difference: bool) -> Clocks:
    base, moments = place_in(other), None
    if at and base:
        when, now = time_words(at), base.clock(datetime.now()).replace(tzinfo=None)
        moments = tuple(when.readings(now) if when else ())
    return Clocks(place_in(place), base, is_difference, moments)


def compared(clocks: Clocks) -> Result:
    there, base, now = clocks.there, clocks.base, datetime.now().astimezone()
    if not (there and base):
        return Sentence(words=result_words("no_zone"))
    note = there.note + base.note
    if clocks.moments is not None:
        return Sentence(words=note + _same_moment(clocks.moments, there, base))
    if base.zone or (there.zone and clocks.is_difference):
        return Sentence(words=note + _difference(there, base, now))
    if not there.zone:
        return Sentence(words=result_words("clock_now", time=spoken_clock(now)))
    return TimeThere(place=there.name, zone=there.zone, now=there.clock(now).isoformat(), note=note)


def _same_moment(moments: Sequence[datetime], place: Place, other: Place) -> str:
    """An hour with no AM or PM is in the daytime."""
    if not moments:
        return result_words("no_clock")
    given = other.moment(max(moments, key=lambda each: each.hour in DAYTIME))
    found = place.clock(given)
    key = "clock_in" if given.date() == found.date() else "clock_and_day_in"
    one, two = (
        result_words(key if e.zone else f"{key}_here", time=spoken_clock(t), at=t, place=e.name)
        for t, e in ((given, other), (found, place))
    )
    return result_words("conversion", given=one, found=two)


@dataclass(frozen=True)
class DayQuestion:
    asks: Literal["clock", "today", "day", "until", "since", "is it"]
    day: date | None = None
    """For "is it", None is a weekday or a month that today is not in."""
    moment: datetime | None = None
    names_its_day: bool = False


def day_question(day: str, asks: str, *, is_past: bool, is_it: bool) -> DayQuestion:
    now, said = datetime.now(), plain_words(day)
    words = " ".join(own_phrases("answers", "before_a_day", "since").after_leading(said))
    is_past = is_past or own_phrases("answers", "since").opens(said)
    if asks == "clock" or (asks == "date" and not words):
        return DayQuestion("clock" if asks == "clock" else "today")
    # "2030" is a year.
    when = time_words(words) if asks == "until" and not re.fullmatch(r"20\d\d", words) else None
    if when and not is_past and (ahead := when.readings(now)):
        return DayQuestion("until", moment=min(ahead), names_its_day=bool(when.day))
    is_lately = is_past and when and when.day in ("", "today")
    if when and is_lately and (past := replace(when, day="").readings(now - timedelta(1))):
        return DayQuestion("since", moment=max(past), names_its_day=bool(when.day))
    found = date_in(words, now.date(), is_past=is_past)
    if is_it and words in f"{WEEKDAYS} {MONTHS}".split():
        return DayQuestion("is it", now.date() if words in plain(reply("date", now=now)) else None)
    return DayQuestion("is it" if is_it and found else "day", found)


def told(asked: DayQuestion) -> Result:
    now = datetime.now()
    today = reply("date", now=now)
    if asked.asks == "clock":
        return Sentence(words=result_words("clock_now", time=spoken_clock(now)))
    if asked.asks == "today":
        return Sentence(words=result_words("date_now", date=today, year=now.year))
    if asked.asks == "is it":
        key = "is_today" if asked.day == now.date() else "is_not_today"
        return Sentence(words=result_words(key, date=today))
    if at := asked.moment:
        minutes = max(abs(math.ceil((at.timestamp() - now.timestamp()) / 60)), 1)
        clock = result_words("at_clock", time=spoken_clock(at))
        moment = spoken_moment(at, now) if asked.names_its_day else clock
        key = "clock_past" if asked.asks == "since" else "clock_ahead"
        return Sentence(words=result_words(key, length=spoken_length(60 * minutes), moment=moment))
    if not asked.day:
        return Sentence(words=result_words("no_date"))
    return Day(date=asked.day.isoformat(), days_ahead=(asked.day - now.date()).days)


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
