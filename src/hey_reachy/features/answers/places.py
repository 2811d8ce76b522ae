"""Finds the time zone of a city or a country."""

from datetime import datetime
from functools import cache
from string import capwords
from typing import NamedTuple

import pytz

from hey_reachy.language.locale import Phrases, own_phrases, phrases, result_words, skill_table
from hey_reachy.language.wording import plain, plain_words

MOST_CITY_WORDS = 3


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
            if city and any(
                {city.zone, region.zone} <= {*e} for e in pytz.country_timezones.values()
            ):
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
