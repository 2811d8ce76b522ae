"""Tries the Home Assistant that the owner has named."""

from hey_reachy.core.chosen import Changed
from hey_reachy.core.errors import UsageError
from hey_reachy.features.home.checks import home
from hey_reachy.features.home.settings import HomeSettings


def try_settings(changed: Changed, settings: HomeSettings) -> None:
    if changed & {"HA_URL", "HA_TOKEN", "HA_AREA"} and (verdict := home(settings))[0] == "fail":
        raise UsageError(verdict[1])
