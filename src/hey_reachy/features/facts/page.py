"""The page's routes for facts."""

from typing import Annotated

from fastapi import APIRouter, Body

from hey_reachy.core.serving import Name
from hey_reachy.features.facts.store import Facts


def add_routes(api: APIRouter, facts: Facts) -> None:
    @api.get("/facts")
    def listed() -> list[dict[str, str]]:
        return [{"id": fact.id, "text": fact.text} for fact in facts.all()]

    @api.post("/facts")
    def remember(text: Annotated[str, Body(embed=True)]) -> None:
        facts.add(text)

    @api.delete("/facts")
    def forget(id: Name) -> None:
        facts.remove(id)
