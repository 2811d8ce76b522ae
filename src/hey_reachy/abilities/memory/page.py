"""The page's routes for facts and lists."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.abilities.memory.fact_keeping import FactKeeping
from hey_reachy.abilities.memory.facts import Fact, Facts
from hey_reachy.abilities.memory.list_items import Item
from hey_reachy.abilities.memory.lists import MOST_ITEM_CHARS, Lists
from hey_reachy.core.errors import UsageError, WrongField, require_short
from hey_reachy.core.serving import Name, require_version, version_of
from hey_reachy.words.locale import result_words


def add_fact_routes(api: APIRouter, facts: Facts, keeping: FactKeeping) -> None:
    def named(id: str) -> Fact:
        if fact := next((each for each in facts.all() if each.id == id), None):
            return fact
        raise UsageError("That fact is no longer there.")

    @api.get("/facts")
    def listed() -> list[dict[str, str]]:
        return [{"id": e.id, "text": e.text, "version": version_of(e.text)} for e in facts.all()]

    @api.post("/facts")
    def remember(text: Annotated[str, Body(embed=True)]) -> dict[str, Any]:
        kept = keeping.remember(text)
        replaced, doubted = ([e.text for e in each] for each in (kept.replaced, kept.doubted))
        return {"replaced": replaced, "doubted": doubted, "ticket": kept.ticket}

    @api.patch("/facts")
    def reword(id: Name, text: Annotated[str, Body()], version: Name) -> None:
        require_version(version, (fact := named(id)).text, fact.text)
        keeping.reword(fact, text)

    @api.delete("/facts")
    def forget(id: Name) -> str:
        return keeping.forget([named(id)])


def add_list_routes(api: APIRouter, lists: Lists) -> None:
    def named(name: str, *ids: str) -> list[tuple[str, Item]]:
        if found := [(name, each) for each in lists.items(name) if each.id in ids]:
            return found
        raise UsageError("That is no longer on the list.")

    @api.get("/lists")
    def listed() -> dict[str, Any]:
        read, is_partial = lists.read()
        found = {
            name: [each.model_dump() | {"version": version_of(each.text)} for each in items]
            for name, items in read.items()
        }
        if is_partial:
            return {"lists": found, "problem": result_words("lists_out_of_reach")}
        return {"lists": {result_words("usual_list"): [], **found}}

    @api.post("/lists")
    def add(name: Name, text: Name) -> None:
        """Both are taken as typed. Only a semicolon parts two items."""
        if not (typed := " ".join(name.lower().split()).removesuffix(" list")):
            raise WrongField("name", "Give the list a name, such as camping.")
        if not (texts := [" ".join(each.split()) for each in text.split(";") if each.strip()]):
            raise WrongField("text", "Name something to add.")
        known = next((e for e in (name, lists.name_for(name)) if e in lists.names()), None)
        lists.add(known or typed, texts)

    @api.put("/lists")
    def tick(name: Name, id: Name, is_done: Annotated[bool, Body()]) -> None:
        lists.update(named(name, id), is_done=is_done)

    @api.patch("/lists")
    def reword(name: Name, id: Name, text: Name, version: Name) -> None:
        require_short(MOST_ITEM_CHARS, item=text)
        require_version(version, old := named(name, id)[0][1].text, old)
        if not (new := " ".join(text.split())):
            raise WrongField("text", "An item cannot be empty.")
        if any(each.text == new and each.id != id for each in lists.items(name)):
            raise WrongField("text", "That is on the list already.")
        lists.update(named(name, id), text=new)

    @api.delete("/lists")
    def remove(name: Name, ids: Annotated[list[str], Body()]) -> str:
        return lists.remove(named(name, *ids))
