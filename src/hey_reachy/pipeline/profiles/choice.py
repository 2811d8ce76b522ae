"""Which profile is in use, and which one the next start takes."""

import logging
from typing import Literal

from pydantic import BaseModel, ConfigDict

from hey_reachy.core.errors import AssistantError, Notice
from hey_reachy.core.events import ProfileChanged, Subscriber
from hey_reachy.core.storage import Document
from hey_reachy.pipeline.profiles.profile import DEFAULT, BadProfile, Profile, Shelf, plain_name
from hey_reachy.pipeline.profiles.settings import ProfileSettings

log = logging.getLogger(__name__)

STARTUP_FILE = "startup_settings.json"


class ProfileLocked(BadProfile):
    apology = "Sorry, my profile is locked."


class Startup(BaseModel):
    model_config = ConfigDict(extra="allow")

    version: Literal[1] = 1
    profile: str | None = None


class ProfileChoice:
    """Any thread may use it."""

    def __init__(
        self,
        settings: ProfileSettings,
        flag: str | None = None,
        publish: Subscriber = lambda _: None,
    ) -> None:
        self.shelf = Shelf(
            settings.reachy_data_dir, settings.reachy_mini_external_profiles_directory
        )
        self.is_locked = bool(settings.locked_profile)
        self._publish = publish
        self._startup = Document(settings.reachy_data_dir / STARTUP_FILE, Startup)
        self._notice = Notice()
        if self.is_locked and flag:
            log.warning("--profile is ignored, as LOCKED_PROFILE is set.")
        if demanded := settings.locked_profile or flag:
            self._profile = self.shelf.read(demanded)
        else:
            self._profile = self._first_that_opens(settings.reachy_mini_custom_profile)

    def current(self) -> Profile:
        """As its file is now. After a mistake in that, as it last was."""
        known = self._profile
        try:
            fresh = self.shelf.read(known.name)
        except BadProfile as error:
            self._notice.warn(f"{error} Until that is mended, the profile stays as it was.")
            return known
        self._notice.clear()
        if self._profile is known and fresh != known:
            self._profile = fresh
        return fresh

    def find(self, name: str) -> Profile:
        """One that may be switched to."""
        self.require_unlocked()
        return self.shelf.read(name)

    def switch_to(self, name: str, *, is_news: bool = True) -> Profile:
        self._profile = profile = self.find(name)
        if is_news:
            self._publish(ProfileChanged(profile=profile.name))
        return profile

    def require_unlocked(self) -> None:
        if self.is_locked:
            raise ProfileLocked("The profile is locked by LOCKED_PROFILE.")

    def startup_name(self) -> str | None:
        return plain_name(self._startup.read().profile or "") or None

    def start_with(self, name: str | None) -> None:
        with self._startup.editing() as startup:
            startup.profile = name and self.shelf.read(name).name

    def _first_that_opens(self, custom: str | None) -> Profile:
        """The page can delete any of these, and that must not stop a start."""
        for name in (self.startup_name, lambda: custom):
            try:
                if wanted := name():
                    return self.shelf.read(wanted)
            except AssistantError as error:
                log.warning("The start-up profile is not used. %s", error)
        return self.shelf.read(DEFAULT)
