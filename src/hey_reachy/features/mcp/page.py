"""The page's routes for Tool Spaces."""

from typing import Any

from fastapi import APIRouter

from hey_reachy.core.serving import Name
from hey_reachy.features.mcp.space_access import disable_space, enable_space
from hey_reachy.features.mcp.spaces import Spaces
from hey_reachy.features.profiles.access import ToolAccess
from hey_reachy.features.profiles.choice import ProfileChoice


def add_routes(
    api: APIRouter, choice: ProfileChoice, access: ToolAccess, installed: Spaces
) -> None:
    shelf = choice.shelf

    @api.get("/spaces")
    def spaces() -> list[dict[str, Any]]:
        return [{"name": each.slug, "tools": each.tool_ids} for each in installed.all()]

    @api.post("/spaces")
    def add_space(name: Name, profile: Name) -> None:
        choice.require_unlocked()
        chosen = shelf.read(profile)
        enable_space(installed.add(name), chosen, access)

    @api.delete("/spaces")
    def remove_space(name: Name) -> None:
        choice.require_unlocked()
        disable_space(installed.remove(name), shelf, access)
