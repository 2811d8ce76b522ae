"""Reads the profile to start with."""

import logging
from contextlib import suppress

from hey_reachy.core.running import Verdict
from hey_reachy.pipeline.profiles.choice import ProfileChoice
from hey_reachy.pipeline.profiles.profile import BadProfile
from hey_reachy.pipeline.profiles.settings import ProfileSettings
from hey_reachy.pipeline.profiles.skills import ProfileSkills
from hey_reachy.wiring.app import App, Feature, Part

log = logging.getLogger(__name__)


@Part
def _the_last_in_use(app: App) -> list[str]:
    """It stays in use through a change of the settings."""
    return []


@Part
def the_profile_choice(app: App) -> ProfileChoice:
    choice = ProfileChoice(app.settings(ProfileSettings), app.mode.profile, app.publish)
    if (last := _the_last_in_use(app)) and (name := last.pop()) != choice.current().name:
        with suppress(BadProfile):  # it has been deleted, or another is locked in
            choice.switch_to(name, is_news=False)
    app.on_close(lambda: last.append(choice.current().name))
    for problem in choice.shelf.read_all()[1]:
        log.warning("A profile cannot be used. %s", problem)
    return choice


def profiles(app: App) -> Verdict:
    choice = ProfileChoice(app.settings(ProfileSettings))
    good, problems = choice.shelf.read_all()
    if problems:
        return "warn", " ".join(problems)
    return "ok", f"{len(good)} profiles. It starts as {choice.current().name}."


def _try_the_profile(app: App, changed: frozenset[str]) -> None:
    name = app.settings(ProfileSettings).reachy_mini_custom_profile
    if "REACHY_MINI_CUSTOM_PROFILE" in changed and name:
        the_profile_choice(app).shelf.read(name)


PROFILES = Feature(
    parts=[the_profile_choice],
    skills={ProfileSkills: lambda app: ProfileSkills(the_profile_choice(app), app.mode)},
    checks=[profiles],
    trials=[_try_the_profile],
)
