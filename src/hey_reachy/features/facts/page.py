"""The page's routes for facts."""

from typing import Annotated

from fastapi import APIRouter, Body

from hey_reachy.core.serving import Name
from hey_reachy.features.facts.store import Facts
from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.language.locale import result_words


def add_routes(api: APIRouter, facts: Facts, last_change: LastChange) -> None:
    @api.get("/facts")
    def listed() -> list[dict[str, str]]:
        return [{"id": fact.id, "text": fact.text} for fact in facts.all()]

    @api.post("/facts")
    def remember(text: Annotated[str, Body(embed=True)]) -> None:
        facts.add(text)

    @api.delete("/facts")
    def forget(id: Name) -> str | None:
        if not (fact := next((each for each in facts.all() if each.id == id), None)):
            return None
        facts.remove(id)
        words = result_words("fact_back", facts=fact.text)
        return last_change.offer(lambda: facts.merge([fact]), words)
