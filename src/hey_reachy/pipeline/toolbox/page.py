"""The page's routes for tool access, Tool Spaces and the gate."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.abilities.home.reach import HomeReach
from hey_reachy.core.errors import UsageError, carrying_on
from hey_reachy.core.serving import Name
from hey_reachy.pipeline.profiles.access import Defaults, ToolAccess
from hey_reachy.pipeline.profiles.choice import ProfileChoice
from hey_reachy.pipeline.toolbox.gate import Choices, thing_for
from hey_reachy.pipeline.toolbox.gate_answers import Answer, Answers
from hey_reachy.pipeline.toolbox.spaces import Spaces, disable_space, enable_space
from hey_reachy.pipeline.toolbox.toolbox import Toolbox
from hey_reachy.skills.deed import Guard, Thing
from hey_reachy.skills.skill import BUILT_IN


def add_tool_routes(
    api: APIRouter, choice: ProfileChoice, access: ToolAccess, toolbox: Toolbox
) -> None:
    shelf, defaults = choice.shelf, toolbox.defaults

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
            for name, entry in toolbox.skills().items()
            if entry.workings.has_a_switch
        ]
        return {"tools": listed, "is_overridden": allowed.is_overridden}

    @api.put("/tools")
    def permit(profile: Name, tool: Name, on: Annotated[bool, Body()]) -> None:
        choice.require_unlocked()
        if tool not in toolbox.skills():
            raise UsageError("No such tool is installed.")
        add, remove = ([tool], []) if on else ([], [tool])
        access.change(shelf.read(profile), defaults(), add, remove)

    @api.delete("/tools")
    def restore(profile: Name) -> None:
        choice.require_unlocked()
        access.restore(shelf.read(profile).name)


def add_space_routes(
    api: APIRouter, choice: ProfileChoice, access: ToolAccess, installed: Spaces, ours: Defaults
) -> None:
    shelf = choice.shelf

    @api.get("/spaces")
    def spaces() -> list[dict[str, Any]]:
        return [{"name": each.slug, "tools": each.tool_ids} for each in installed.all()]

    @api.post("/spaces")
    def add_space(name: Name, profile: Name) -> None:
        choice.require_unlocked()
        chosen = shelf.read(profile)
        enable_space(installed.add(name), chosen, access, ours)

    @api.delete("/spaces")
    def remove_space(name: Name) -> None:
        choice.require_unlocked()
        disable_space(installed.remove(name), shelf, access, ours)


def add_gate_routes(
    api: APIRouter, answers: Answers, choices: Choices, home: HomeReach, toolbox: Toolbox
) -> None:
    def things() -> dict[str, Thing]:
        """With those that have a choice and are out of sight now, so that it can be taken back."""
        found = [Thing(id, each.name, each.usual) for id, each in choices.all().items()]
        added = (each for each in toolbox.skills().values() if each.origin != BUILT_IN)
        found += filter(None, map(thing_for, added))
        with carrying_on():
            found += home.all_things()
        return {each.id: each for each in found}

    @api.get("/question")
    def question() -> dict[str, str] | None:
        pending = answers.pending
        return {"id": pending.id, "text": pending.ask.question} if pending else None

    @api.post("/question")
    def answer(id: Name, answer: Annotated[Answer, Body()]) -> None:
        if not (pending := answers.pending) or pending.id != id:
            raise UsageError("That question is no longer open.")
        answers.give(pending, answer, "text")

    @api.get("/permissions")
    def listed() -> list[dict[str, Any]]:
        return [
            {"id": e.id, "name": e.name, "guard": choices.guard_of(e), "least": e.least}
            for e in sorted(things().values(), key=lambda each: (-each.guard, each.name))
        ]

    @api.put("/permissions")
    def choose(id: Name, guard: Annotated[Guard, Body()]) -> None:
        if not (thing := things().get(id)):
            raise UsageError("That is no longer there.")
        choices.choose(thing, guard)
