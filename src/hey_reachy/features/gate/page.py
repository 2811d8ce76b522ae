"""The page's routes for the gate's question, and for what each thing needs."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.core.errors import UsageError, carrying_on
from hey_reachy.core.serving import Name
from hey_reachy.features.gate.answers import Answer, Answers
from hey_reachy.features.gate.choices import Choices
from hey_reachy.features.gate.gate import thing_for
from hey_reachy.features.home.reach import HomeReach
from hey_reachy.features.tools.registry import Registry
from hey_reachy.skills.deed import Guard, Thing
from hey_reachy.skills.skill import BUILT_IN


def add_routes(
    api: APIRouter, answers: Answers, choices: Choices, home: HomeReach, registry: Registry
) -> None:
    def things() -> dict[str, Thing]:
        """With those that have a choice and are out of sight now, so that it can be taken back."""
        found = [Thing(id, each.name, each.usual) for id, each in choices.all().items()]
        added = (each for each in registry.skills().values() if each.origin != BUILT_IN)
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
