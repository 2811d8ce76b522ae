"""Reads the profile to start with."""

import logging

from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.profiles.access import ToolAccess
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.features.profiles.settings import ProfileSettings

log = logging.getLogger(__name__)


class ProfilesFeature:
    choice: ProfileChoice
    access: ToolAccess

    def __init__(self, life: Lifetime, mode: Mode, settings: ProfileSettings) -> None:
        self.choice = ProfileChoice(settings, mode.profile, life.publish)
        self.access = ToolAccess(settings.reachy_data_dir)
        for problem in self.choice.shelf.read_all()[1]:
            log.warning("A profile cannot be used. %s", problem)
