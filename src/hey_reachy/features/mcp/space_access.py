"""Keeps the profiles' tool lists in step with the Spaces that are installed."""

from hey_reachy.features.mcp.spaces import Space
from hey_reachy.features.profiles.access import Defaults, ToolAccess, switchable_names
from hey_reachy.features.profiles.profile import Profile
from hey_reachy.features.profiles.shelf import Shelf


def enable_space(space: Space, profile: Profile, access: ToolAccess) -> None:
    access.change(profile, Defaults(switchable_names()), add=space.tool_ids)


def disable_space(space: Space, shelf: Shelf, access: ToolAccess) -> None:
    for profile in shelf.read_all()[0]:
        if set(space.tool_ids) & set(access.of(profile, Defaults()).permitted):
            access.change(profile, Defaults(switchable_names()), remove=space.tool_ids)
