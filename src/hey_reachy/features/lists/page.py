"""The page's routes for lists."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from hey_reachy.core.errors import UsageError, WrongField, require_short
from hey_reachy.core.serving import Name
from hey_reachy.features.lists.items import MOST_ITEM_CHARS, Item
from hey_reachy.features.lists.keeping import ListKeeping
from hey_reachy.features.lists.naming import items_in
from hey_reachy.features.lists.store import Lists
from hey_reachy.language.locale import result_words


def add_routes(api: APIRouter, lists: Lists, keeping: ListKeeping) -> None:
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
            raise WrongField("name", "Give the list a name of up to three words, such as camping.")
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
