"""Offers the weather to the voice and the page, and tries a town that is saved there."""

from fastapi import APIRouter

from hey_reachy.abilities.weather.settings import WeatherSettings
from hey_reachy.abilities.weather.skills import WeatherSkills
from hey_reachy.abilities.weather.sources import Sources, find_place
from hey_reachy.links.home_assistant.feature import the_home
from hey_reachy.pipeline.models.feature import the_encoder
from hey_reachy.skills.result import TYPED
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.wiring.openings import the_whereabouts


@Part
def _the_skills(app: App) -> WeatherSkills:
    return WeatherSkills(Sources(app.settings(WeatherSettings), the_home(app)), the_encoder(app))


def _add_routes(app: App, api: APIRouter) -> None:
    @api.get("/weather")
    def forecast() -> list[str]:
        results = (_the_skills(app).get_weather(when=each)[TYPED] for each in ("", "tomorrow"))
        return list(dict.fromkeys(each.text for each in results))


def _try_settings(app: App, changed: frozenset[str]) -> None:
    settings = app.settings(WeatherSettings)
    if "WEATHER_TOWN" in changed and settings.weather_town:
        find_place(settings, settings.weather_town)


FEATURE = Feature(
    skills={WeatherSkills: _the_skills},
    routes=[_add_routes],
    trials=[_try_settings],
    fills=[the_whereabouts.filled_by(lambda app: _the_skills(app).sources.whereabouts)],
)
