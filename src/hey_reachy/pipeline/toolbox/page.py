"""The page's routes for profiles, tool access, Tool Spaces and the gate."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.core.errors import UsageError, WrongField, carrying_on
from hey_reachy.core.serving import Name, require_version, version_of
from hey_reachy.pipeline.profiles.access import Defaults
from hey_reachy.pipeline.profiles.profile import (
    DEFAULT,
    MOST_BYTES,
    REALTIME_VOICES,
    Profile,
    is_a_name,
)
from hey_reachy.pipeline.toolbox.gate import Choices, thing_for
from hey_reachy.pipeline.toolbox.gate_answers import Answer, Answers
from hey_reachy.pipeline.toolbox.persona import Personas
from hey_reachy.pipeline.toolbox.spaces import disable_space, enable_space
from hey_reachy.pipeline.toolbox.toolbox import Toolbox
from hey_reachy.skills.deed import Guard, Thing
from hey_reachy.skills.questions import deed_in_words
from hey_reachy.skills.skill import BUILT_IN

Words = Annotated[str, Body()]


def add_profile_routes(
    api: APIRouter, personas: Personas, voices: Callable[[], list[str]], *, has_realtime: bool
) -> None:
    choice, access, shelf = personas.choice, personas.access, personas.choice.shelf

    @api.get("/profiles")
    def profiles() -> dict[str, Any]:
        (found, problems), active = shelf.read_all(), choice.current().name
        shown = [each for each in found if each.name == active or not each.hidden]
        return {
            "profiles": [
                asdict(each) | {"is_own": shelf.is_own(each.name), "version": version_of(each)}
                for each in shown
            ],
            "problems": problems,
            "active": active,
            "voices": {"installed": voices(), "realtime": REALTIME_VOICES},
            "locked": choice.is_locked,
        }

    @api.put("/profiles/active")
    def switch(name: Name) -> None:
        choice.switch_to(name)
        choice.start_with(name)

    @api.put("/profiles")
    def save(
        name: Name,
        instructions: Words,
        greeting: Words = "",
        voice: Words = "",
        is_new: Annotated[bool, Body()] = False,
        version: Name = "",
    ) -> None:
        choice.require_unlocked()
        voice = voice.strip()
        if is_new and not is_a_name(name):
            raise WrongField("name", "Use up to 64 letters, digits, spaces, dashes or apostrophes.")
        if is_new and name.lower() in map(str.lower, shelf.files()):
            raise WrongField("name", f"There is a profile named {name} already.")
        if not instructions.strip():
            raise WrongField("instructions", "Say how the robot should behave.")
        if len(instructions.encode(errors="replace")) > MOST_BYTES:
            raise WrongField("instructions", f"Keep it under {MOST_BYTES // 1000} kB.")
        old, instructions = None if is_new else shelf.read(name), instructions.strip()
        if voice not in ("", *voices(), old and old.voice):
            if voice not in REALTIME_VOICES:
                raise WrongField("voice", f"The voice {voice[:64]} is not installed.")
            if not has_realtime:
                remedy = "Choose one under Settings."
                raise WrongField("voice", f"That voice needs a realtime server. {remedy}")
        if old:
            require_version(version, old, old.instructions)
            shelf.save(replace(old, instructions=instructions, voice=voice, greeting=greeting))
        else:  # it can do all that the default one can
            usual = access.of(shelf.read(DEFAULT), personas.toolbox.defaults())
            shelf.save(Profile(name, instructions, usual.permitted, voice, greeting))
            access.copy_to(name, usual)

    @api.delete("/profiles")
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


def add_tool_routes(api: APIRouter, personas: Personas) -> None:
    choice, access, toolbox = personas.choice, personas.access, personas.toolbox
    shelf, defaults = choice.shelf, toolbox.defaults
    ours = Defaults.of(toolbox.all_ours)

    @api.get("/tools")
    def tools(profile: str) -> dict[str, Any]:
        allowed = access.of(shelf.read(profile), defaults())
        listed = [
            {
                "name": name,
                "about": deed_in_words(entry, {})[:200],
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

    @api.get("/spaces")
    def spaces() -> list[dict[str, Any]]:
        return [{"name": each.slug, "tools": each.tool_ids} for each in toolbox.spaces.all()]

    @api.post("/spaces")
    def add_space(name: Name, profile: Name) -> None:
        choice.require_unlocked()
        chosen = shelf.read(profile)
        enable_space(toolbox.spaces.add(name), chosen, access, ours)

    @api.delete("/spaces")
    def remove_space(name: Name) -> None:
        choice.require_unlocked()
        disable_space(toolbox.spaces.remove(name), shelf, access, ours)


def add_gate_routes(api: APIRouter, answers: Answers, choices: Choices, toolbox: Toolbox) -> None:
    def things() -> dict[str, Thing]:
        """With those that have a choice and are out of sight now, so that it can be taken back."""
        found = [Thing(id, each.name, each.usual) for id, each in choices.all().items()]
        added = (each for each in toolbox.skills().values() if each.origin != BUILT_IN)
        found += filter(None, map(thing_for, added))
        for group in toolbox.groups:
            with carrying_on():
                found += group.guarded_things()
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
