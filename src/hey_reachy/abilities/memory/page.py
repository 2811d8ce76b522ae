"""The page's routes for facts and lists."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.abilities.memory.fact_keeping import FactKeeping
from hey_reachy.abilities.memory.facts import Fact, Facts
from hey_reachy.abilities.memory.list_items import Item, items_in
from hey_reachy.abilities.memory.lists import MOST_ITEM_CHARS, ListKeeping, Lists
from hey_reachy.core.errors import UsageError, WrongField, require_short
from hey_reachy.core.serving import Name
from hey_reachy.words.locale import result_words


def add_fact_routes(api: APIRouter, facts: Facts, keeping: FactKeeping) -> None:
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


def add_list_routes(api: APIRouter, lists: Lists, keeping: ListKeeping) -> None:
    def named(name: str, *ids: str) -> list[tuple[str, Item]]:
        if found := [(name, each) for each in lists.items(name) if each.id in ids]:
            return found
        raise UsageError("That is no longer on the list.")

    @api.get("/lists")
    def listed() -> dict[str, Any]:
        found, is_partial = lists.read()
        if is_partial:
            return {"lists": found, "problem": result_words("lists_out_of_reach")}
        return {"lists": {result_words("usual_list"): [], **found}}

    @api.post("/lists")
    def add(name: Name, text: Name) -> None:
        if not (known := name if name in lists.names() else lists.name_for(name)):
            raise WrongField("name", "Give the list a name of up to four words, such as camping.")
        if not (texts := items_in(text, known)):
            raise WrongField("text", "Name something to add.")
        keeping.add(known, texts)

    @api.put("/lists")
    def tick(name: Name, id: Name, is_done: Annotated[bool, Body()]) -> None:
        keeping.update(named(name, id), is_done=is_done)

    @api.patch("/lists")
    def reword(name: Name, id: Name, text: Name) -> None:
        require_short(MOST_ITEM_CHARS, item=text)
        if not (new := " ".join(text.split())):
            raise WrongField("text", "An item cannot be empty.")
        if any(each.text == new and each.id != id for each in lists.items(name)):
            raise WrongField("text", "That is on the list already.")
        keeping.update(named(name, id), text=new)

    @api.delete("/lists")
    def remove(name: Name, ids: Annotated[list[str], Body()]) -> str:
        return keeping.remove(named(name, *ids))
