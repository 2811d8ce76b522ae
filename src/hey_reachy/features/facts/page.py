"""The page's routes for facts."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.core.errors import UsageError
from hey_reachy.core.serving import Name
from hey_reachy.features.facts.keeping import FactKeeping
from hey_reachy.features.facts.store import Fact, Facts


def add_routes(api: APIRouter, facts: Facts, keeping: FactKeeping) -> None:
    def named(id: str) -> Fact:
        if fact := next((each for each in facts.all() if each.id == id), None):
            return fact
        raise UsageError("That fact is no longer there.")

    @api.get("/facts")
    def listed() -> list[dict[str, str]]:
        return [{"id": fact.id, "text": fact.text} for fact in facts.all()]

    @api.post("/facts")
    def remember(text: Annotated[str, Body(embed=True)]) -> dict[str, Any]:
        kept = keeping.remember(text)
        replaced, doubted = ([e.text for e in each] for each in (kept.replaced, kept.doubted))
        return {"replaced": replaced, "doubted": doubted, "ticket": kept.ticket}

    @api.patch("/facts")
    def reword(id: Name, text: Annotated[str, Body()]) -> None:
        keeping.reword(named(id), text)

    @api.delete("/facts")
    def forget(id: Name) -> str:
        return keeping.forget([named(id)])
