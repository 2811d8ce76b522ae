"""The settings of profiles."""

from hey_reachy.core.settings import Folder, Settings


class ProfileSettings(Settings):
    reachy_mini_custom_profile: str | None = None
    reachy_mini_external_profiles_directory: Folder | None = None
    locked_profile: str | None = None
