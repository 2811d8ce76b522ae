"""The settings of the weather."""

from typing import Annotated, Literal

from pydantic import Field

from hey_reachy.core.addresses import Address
from hey_reachy.core.settings import Lowered, Settings, WebAddress


class WeatherSettings(Settings):
    weather_town: str = Field("", max_length=100)
    weather_units: Annotated[Literal["auto", "metric", "imperial"], Lowered] = "auto"
    open_meteo_url: WebAddress = Address("https", "api.open-meteo.com", 443)
    open_meteo_places_url: WebAddress = Address("https", "geocoding-api.open-meteo.com", 443)


KINDS = (WeatherSettings,)
