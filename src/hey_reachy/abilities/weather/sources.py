"""Gets a forecast from Home Assistant, or else from Open-Meteo. Any thread may ask."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from hey_reachy.abilities.weather.forecast import Forecast, Spell
from hey_reachy.abilities.weather.settings import WeatherSettings
from hey_reachy.core.errors import AssistantError, Unavailable, carrying_on
from hey_reachy.core.fetching import fetch
from hey_reachy.links.home_assistant.client import HomeRefused
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.words.spans import HOUR
from hey_reachy.words.wording import plain_words

FRESH_SECONDS, USABLE_SECONDS = 600, 24 * 3600
MOST_KEPT, MOST_REGION_WORDS = 8, 3
# Home Assistant's kinds of forecast, each with its bit in `supported_features` and its hours.
KINDS = {"hourly": (2, 1), "twice_daily": (4, 12), "daily": (1, 24)}
# The first of the World Meteorological Organization's codes for each sky.
SKIES = {0: "sunny", 2: "partlycloudy", 3: "cloudy", 45: "fog", 51: "rainy", 71: "snowy"}
SKIES |= {80: "rainy", 85: "snowy", 95: "lightning-rainy"}
MEASURES = ("temperature_2m", "precipitation_probability", "wind_speed_10m", "relative_humidity_2m")


class WeatherUnavailable(Unavailable):
    apology = "Sorry, I can't get the forecast right now."


class NoSuchTown(AssistantError):
    apology = "Sorry, I can't find that place."


@dataclass(eq=False)
class Sources:
    settings: WeatherSettings
    home: Home
    _kept: dict[str, Forecast] = field(default_factory=dict)

    def forecast(self, town: str) -> Forecast | None:
        """None if no source for it is switched on. While that is down, an old one serves."""
        kept = self._kept.get(town)
        age = time.time() - kept.fetched_at if kept else USABLE_SECONDS
        if age < FRESH_SECONDS:
            return kept
        try:
            fresh = self._fetch(town)
        except (Unavailable, HomeRefused, LookupError, TypeError, ValueError) as error:
            if age < USABLE_SECONDS:
                return kept
            cause = error if isinstance(error, AssistantError) else "Its source sent no forecast."
            raise WeatherUnavailable(f"The weather is not known. {cause}") from error
        if fresh:
            self._kept = dict([*self._kept.items()][-MOST_KEPT:]) | {town: fresh}
        return fresh

    def whereabouts(self) -> tuple[float, float] | None:
        if self.home.is_set_up:
            with self.home.client.socket() as socket:
                place = socket.ask("get_config")
        elif self.settings.weather_town:
            place = find_place(self.settings, self.settings.weather_town)
        else:
            return None
        return place["latitude"], place["longitude"]

    def _fetch(self, town: str) -> Forecast | None:
        is_at_home = self.home.is_set_up and not town
        if not self.settings.weather_town:
            return self._from_the_home() if is_at_home else None
        with carrying_on("Open-Meteo gives the weather instead."):
            if is_at_home and (forecast := self._from_the_home()):
                return forecast
        return self._from_open_meteo(town)

    def _from_the_home(self) -> Forecast | None:
        with self.home.client.socket() as socket:
            ids = self.home.known_layout().shared("weather")
            if not (found := socket.states(ids)):
                return None
            id = next((k for k, each in found.items() if "temperature" in each["attributes"]), "")
            if not id:
                raise Unavailable("Home Assistant's weather is unavailable.")
            state, known = found[id]["state"], found[id]["attributes"]
            place, series = socket.ask("get_config"), []
            zone = ZoneInfo(place["time_zone"])
            for kind, (bit, hours) in KINDS.items():
                if known.get("supported_features", 0) & bit:
                    rows = socket.enquire("get_forecasts", id, type=kind)["forecast"]
                    rows = [each for each in rows if each.get("temperature") is not None]
                    series.append([_home_spell(each, zone, hours) for each in rows])
        now = {"datetime": datetime.now(zone).isoformat(), "condition": state}
        units = known["temperature_unit"] == "°F", known["wind_speed_unit"]
        present = _home_spell(known | now, zone, 1)
        return Forecast("", place["latitude"], place["longitude"], zone, *units, present, series)

    def _from_open_meteo(self, town: str) -> Forecast:
        settings, units = self.settings, self.settings.weather_units
        own = find_place(settings, settings.weather_town)
        place, country = find_place(settings, town) if town else own, own.get("country_code")
        is_imperial = units == "imperial" or (units == "auto" and country == "US")
        in_miles = is_imperial or (units == "auto" and country == "GB")
        zone, keys = ZoneInfo(place["timezone"]), ("time", "weather_code", *MEASURES)
        query = {key: place[key] for key in ("latitude", "longitude", "timezone")} | {
            **dict.fromkeys(("current", "hourly"), ",".join(keys[1:])),
            "temperature_unit": "fahrenheit" if is_imperial else "celsius",
            "wind_speed_unit": "mph" if in_miles else "kmh",
            "timeformat": "unixtime",
            "forecast_days": 14,
        }
        got = json.loads(fetch(f"{self.settings.open_meteo_url.url}/v1/forecast", params=query))
        rows = zip(*(got["hourly"][key] for key in keys), strict=True)
        hours = [_hour(zone, *row) for row in rows if row[2] is not None]
        present = _hour(zone, *(got["current"][key] for key in keys))
        region = place.get("admin1") if country == "US" else ""
        region = region if place.get("country_code") == country else place.get("country")
        name = ", ".join(filter(None, (place["name"], region))) if town else ""
        where = name, place["latitude"], place["longitude"], zone
        return Forecast(*where, is_imperial, "mph" if in_miles else "km/h", present, [hours])


def find_place(settings: WeatherSettings, town: str) -> dict[str, Any]:
    """The search takes only a name, so "Paris Texas" is looked for without its last words."""
    words, url = town.replace(",", " ").split(), settings.open_meteo_places_url.url
    longest = len(town.partition(",")[0].split())
    for count in range(longest, max(0, longest - MOST_REGION_WORDS - 1), -1):
        query = {"name": " ".join(words[:count]), "count": "20"}
        if found := json.loads(fetch(f"{url}/v1/search", params=query)).get("results"):
            region = {*plain_words(" ".join(words[count:]))}
            return dict(max(found, key=lambda each: len(region & _region_of(each))))
    raise NoSuchTown(f"Open-Meteo knows no place named {town!r}.")


def _region_of(place: Mapping[str, Any]) -> set[str]:
    keys = ("admin1", "admin2", "country", "country_code")
    return {word for key in keys for word in plain_words(place.get(key, ""))}


def _hour(zone: ZoneInfo, at: int, code: int | None, degrees: float, *more: float) -> Spell:
    start = datetime.fromtimestamp(at, zone).replace(tzinfo=None)
    sky = None if code is None else SKIES[max(each for each in SKIES if each <= code)]
    rest = dict(zip(("rain_percent", "wind", "humidity"), more, strict=True))
    return Spell(start=start, end=start + HOUR, sky=sky, low=degrees, high=degrees, **rest)


def _home_spell(row: Mapping[str, Any], zone: ZoneInfo, hours: int) -> Spell:
    start = datetime.fromisoformat(row["datetime"]).astimezone(zone).replace(tzinfo=None)
    if hours == KINDS["daily"][1]:  # a day is stamped with any of its hours
        start = datetime.combine(start, datetime.min.time())
    return Spell(
        start=start,
        end=start + hours * HOUR,
        sky=row.get("condition"),
        low=row["temperature"] if row.get("templow") is None else row["templow"],
        high=row["temperature"],
        rain_percent=row.get("precipitation_probability"),
        wind=row.get("wind_speed"),
        humidity=row.get("humidity"),
    )
