"""The page's routes for tool access."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.core.errors import UsageError
from hey_reachy.core.serving import Name
from hey_reachy.features.profiles.access import ToolAccess
from hey_reachy.features.profiles.choice import ProfileChoice
from hey_reachy.features.tools.registry import Registry


def add_routes(
    api: APIRouter, choice: ProfileChoice, access: ToolAccess, registry: Registry
) -> None:
    shelf, defaults = choice.shelf, registry.defaults

    @api.get("/tools")
    def tools(profile: str) -> dict[str, Any]:
        allowed = access.of(shelf.read(profile), defaults())
        listed = [
            {
                "name": name,
                "about": entry.tool.tool_spec["description"].partition("\n")[0][:200],
                "origin": entry.origin,
                "on": allowed.permits(name),
                "reflex_only": name in allowed.reflex_only,
            }
            for name, entry in registry.skills().items()
            if entry.traits.has_a_switch
        ]
        return {"tools": listed, "is_overridden": allowed.is_overridden}

    @api.put("/tools")
    def permit(profile: Name, tool: Name, on: Annotated[bool, Body()]) -> None:
        choice.require_unlocked()
        if tool not in registry.skills():
            raise UsageError("No such tool is installed.")
        add, remove = ([tool], []) if on else ([], [tool])
        access.change(shelf.read(profile), defaults(), add, remove)

    @api.delete("/tools")
    def restore(profile: Name) -> None:
        choice.require_unlocked()
        access.restore(shelf.read(profile).name)
