"""Finds the time zone of a city or a country."""

from functools import cache

import pytz

from hey_reachy.language.locale import Phrases, skill_table
from hey_reachy.language.wording import plain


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
