"""The page's routes for profiles."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.core.errors import WrongField
from hey_reachy.core.serving import Name
from hey_reachy.pipeline.profiles.access import Defaults, ToolAccess
from hey_reachy.pipeline.profiles.choice import ProfileChoice
from hey_reachy.pipeline.profiles.profile import (
    DEFAULT,
    MOST_BYTES,
    REALTIME_VOICES,
    Profile,
    is_a_name,
)

Words = Annotated[str, Body()]


def add_profile_routes(
    api: APIRouter,
    choice: ProfileChoice,
    access: ToolAccess,
    defaults: Callable[[], Defaults],
    voices: Callable[[], list[str]],
) -> None:
    shelf = choice.shelf

    @api.get("/profiles")
    def profiles() -> dict[str, Any]:
        (found, problems), active = shelf.read_all(), choice.current().name
        shown = [each for each in found if each.name == active or not each.hidden]
        return {
            "profiles": [asdict(each) | {"is_own": shelf.is_own(each.name)} for each in shown],
            "problems": problems,
            "active": active,
            "startup": choice.startup_name(),
            "voices": {"installed": voices(), "realtime": REALTIME_VOICES},
            "locked": choice.is_locked,
        }

    @api.put("/profiles/active")
    def switch(name: Name) -> None:
        choice.switch_to(name)

    @api.put("/profiles/startup")
    def start_with(name: Name) -> None:
        choice.require_unlocked()
        choice.start_with(name)

    @api.put("/profiles")
    def save(
        name: Name,
        instructions: Words,
        greeting: Words = "",
        voice: Words = "",
        is_new: Annotated[bool, Body()] = False,
    ) -> None:
        choice.require_unlocked()
        voice = voice.strip()
        if is_new and not is_a_name(name):
            raise WrongField("name", "Use up to 64 letters, digits, dashes or underscores.")
        if is_new and name.lower() in map(str.lower, shelf.files()):
            raise WrongField("name", f"There is a profile named {name} already.")
        if not instructions.strip():
            raise WrongField("instructions", "Say how the robot should behave.")
        if len(instructions.encode(errors="replace")) > MOST_BYTES:
            raise WrongField("instructions", f"Keep it under {MOST_BYTES // 1000} kB.")
        if voice not in ("", *voices(), *REALTIME_VOICES, is_new or shelf.read(name).voice):
            raise WrongField("voice", f"The voice {voice[:64]} is not installed.")
        if is_new:  # it can do all that the default one can
            usual = access.of(shelf.read(DEFAULT), defaults())
            shelf.save(Profile(name, instructions.strip(), usual.permitted, voice, greeting))
            access.copy_to(name, usual)
        else:
            old = shelf.read(name)
            shelf.save(
                Profile(
                    old.name, instructions.strip(), old.default_tools, voice, greeting, old.hidden
                )
            )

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
