"""Reads the profile to start with."""

import logging
from contextlib import suppress

from hey_reachy.core.lasting import Lasting
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.profiles.access import ToolAccess
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.features.profiles.profile import BadProfile
from hey_reachy.features.profiles.settings import ProfileSettings

log = logging.getLogger(__name__)


class _InUse:
    """Through a restart of the features."""

    name = ""


class ProfilesFeature:
    choice: ProfileChoice
    access: ToolAccess

    def __init__(
        self, life: Lifetime, lasting: Lasting, mode: Mode, settings: ProfileSettings
    ) -> None:
        self.choice = ProfileChoice(settings, mode.profile, life.publish)
        in_use = lasting.keep(_InUse)
        if in_use.name not in ("", self.choice.current().name):
            with suppress(BadProfile):  # it has been deleted, or another is locked in
                self.choice.switch_to(in_use.name)
        life.on_close(lambda: setattr(in_use, "name", self.choice.current().name))
        self.access = ToolAccess(settings.reachy_data_dir)
        for problem in self.choice.shelf.read_all()[1]:
            log.warning("A profile cannot be used. %s", problem)
