"""Keeps the profiles' tool lists in step with the Spaces that are installed."""

from hey_reachy.extensions.spaces import Space
from hey_reachy.profiles.access import Defaults, ToolAccess
from hey_reachy.profiles.profile import Profile
from hey_reachy.profiles.shelf import Shelf
from hey_reachy.skills.toolbox import switchable_names


def enable_space(space: Space, profile: Profile, access: ToolAccess) -> None:
    access.change(profile, Defaults(switchable_names()), add=space.tool_ids)


def disable_space(space: Space, shelf: Shelf, access: ToolAccess) -> None:
    for profile in shelf.read_all()[0]:
        if set(space.tool_ids) & set(access.of(profile, Defaults()).permitted):
            access.change(profile, Defaults(switchable_names()), remove=space.tool_ids)
