"""The routes for profiles, tool access, Tool Spaces, facts and timers."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.core.errors import UsageError
from hey_reachy.extensions.space_access import disable_space, enable_space
from hey_reachy.memory.timer_talk import name_of
from hey_reachy.profiles.profile import DEFAULT, BadProfile, Profile
from hey_reachy.web.parts import Parts

Name = Annotated[str, Body(embed=True, max_length=300)]
Words = Annotated[str, Body()]


def profile_routes(parts: Parts) -> APIRouter:
    routes, choice, access = APIRouter(), parts.personas.choice, parts.personas.access
    registry, shelf = parts.personas.registry, choice.shelf

    @routes.get("/profiles")
    def profiles() -> dict[str, Any]:
        (found, problems), active = shelf.read_all(), choice.current().name
        shown = [each for each in found if each.name == active or not each.hidden]
        return {
            "profiles": [asdict(each) | {"is_own": shelf.is_own(each.name)} for each in shown],
            "problems": problems,
            "active": active,
            "startup": choice.startup_name(),
            "locked": choice.is_locked,
        }

    @routes.put("/profiles/active")
    def switch(name: Name) -> None:
        choice.switch_to(name)

    @routes.put("/profiles/startup")
    def start_with(name: Name) -> None:
        choice.require_unlocked()
        choice.start_with(name)

    @routes.put("/profiles")
    def save(
        name: Name,
        instructions: Words,
        greeting: Words = "",
        voice: Words = "",
        is_new: Annotated[bool, Body()] = False,
    ) -> None:
        choice.require_unlocked()
        if is_new and name.lower() in map(str.lower, shelf.files()):
            raise BadProfile(f"There is a profile named {name} already.")
        if is_new:  # it can do all that the default one can
            usual = access.of(shelf.read(DEFAULT), registry.defaults())
            shelf.save(Profile(name, instructions.strip(), usual.permitted, voice, greeting))
            access.copy_to(name, usual)
        else:
            old = shelf.read(name)
            shelf.save(
                Profile(
                    old.name, instructions.strip(), old.default_tools, voice, greeting, old.hidden
                )
            )

    @routes.delete("/profiles")
    def delete(name: Name) -> None:
        choice.require_unlocked()
        was_active = name == choice.current().name
        shelf.delete(name)
        if name not in shelf.files():
            access.restore(name)
            if choice.startup_name() == name:
                choice.start_with(None)
            if was_active:
                choice.switch_to(DEFAULT)

    @routes.get("/tools")
    def tools(profile: str) -> dict[str, Any]:
        allowed = access.of(shelf.read(profile), registry.defaults())
        listed = [
            {
                "name": name,
                "about": entry.tool.tool_spec["description"].partition("\n")[0][:200],
                "origin": entry.origin,
                "on": allowed.permits(name),
                "reflex_only": name in allowed.reflex_only,
            }
            for name, entry in registry.skills().items()
            if not entry.traits.is_always_on
        ]
        return {"tools": listed, "is_overridden": allowed.is_overridden}

    @routes.put("/tools")
    def permit(profile: Name, tool: Name, on: Annotated[bool, Body()]) -> None:
        choice.require_unlocked()
        if tool not in registry.skills():
            raise UsageError("No such tool is installed.")
        add, remove = ([tool], []) if on else ([], [tool])
        access.change(shelf.read(profile), registry.defaults(), add, remove)

    @routes.delete("/tools")
    def restore(profile: Name) -> None:
        choice.require_unlocked()
        access.restore(shelf.read(profile).name)

    @routes.get("/spaces")
    def spaces() -> list[dict[str, Any]]:
        return [{"name": each.slug, "tools": each.tool_ids} for each in parts.spaces.all()]

    @routes.post("/spaces")
    def add_space(name: Name, profile: Name) -> None:
        choice.require_unlocked()
        chosen = shelf.read(profile)
        enable_space(parts.spaces.add(name), chosen, access)

    @routes.delete("/spaces")
    def remove_space(name: Name) -> None:
        choice.require_unlocked()
        disable_space(parts.spaces.remove(name), shelf, access)

    return routes


def memory_routes(parts: Parts) -> APIRouter:
    routes, timers = APIRouter(), parts.timers

    @routes.get("/memory")
    def memory() -> dict[str, Any]:
        return {
            "facts": [{"id": fact.id, "text": fact.text} for fact in parts.facts.all()],
            "timers": [
                {"id": each.id, "name": name_of(each), "seconds_left": timers.seconds_left(each)}
                for each in timers.all()
            ],
        }

    @routes.post("/facts")
    def remember(text: Annotated[str, Body(embed=True)]) -> None:
        parts.facts.add(text)

    @routes.delete("/facts")
    def forget(id: Name) -> None:
        parts.facts.remove(id)

    @routes.delete("/timers")
    def cancel(id: Name) -> None:
        timers.remove(id)

    return routes
