"""What `doctor` checks of Home Assistant."""

from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.features.home.home import Home
from hey_reachy.features.home.settings import HomeSettings


def home(settings: HomeSettings) -> Verdict:
    if not settings.ha_url:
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


CHECKS = (home,)
