"""Reads the home at the start, and follows its changes."""

from functools import partial

from hey_reachy.core.errors import UsageError, carrying_on
from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.settings import HomeSettings
from hey_reachy.wiring.app import App, Feature, Part

RETRY_SECONDS = 3.0


@Part
def the_home(app: App) -> Home:
    home = Home(app.settings(HomeSettings), dry_run=app.mode.dry_run)
    if home.is_set_up:
        app.before_ready(carrying_on("It is tried again.")(home.read))
        app.repeat("The home", partial(home.follow, app.closing), retry_seconds=RETRY_SECONDS)
    return home


def home(app: App) -> Verdict:
    if not (settings := app.settings(HomeSettings)).ha_url:
        return SWITCHED_OFF
    layout = Home(settings).read()
    if not layout.entities:
        return "warn", "Home Assistant exposes nothing to Assist. See Settings, Voice assistants."
    found = f"{len(layout.entities)} entities are exposed to Assist."
    if layout.room:
        return "ok", f"{found} The robot is in {layout.room.name}."
    if settings.ha_area:
        return "fail", f"HA_AREA: Home Assistant has no area named {settings.ha_area!r}."
    return "ok", f"{found} Set HA_AREA, so that the robot knows its room."


def _try_the_home(app: App, changed: frozenset[str]) -> None:
    if changed & {"HA_URL", "HA_TOKEN", "HA_AREA"} and (verdict := home(app))[0] == "fail":
        raise UsageError(verdict[1])


HOME_ASSISTANT = Feature(parts=[the_home], checks=[home], trials=[_try_the_home])
