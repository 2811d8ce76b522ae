"""The page's routes for lists."""

from typing import Annotated

from fastapi import APIRouter, Body

from hey_reachy.core.errors import UsageError
from hey_reachy.core.serving import Name
from hey_reachy.features.lists.naming import items_in
from hey_reachy.features.lists.store import Item, Lists
from hey_reachy.language.locale import result_words


def add_routes(api: APIRouter, lists: Lists) -> None:
    @api.get("/lists")
    def listed() -> dict[str, list[Item]]:
        return {result_words("usual_list"): [], **lists.all()}

    @api.post("/lists")
    def add(name: Name, text: Name) -> None:
        if not (texts := items_in(text, name)):
            raise UsageError("Name something to add.")
        lists.add(name, texts)

    @api.put("/lists")
    def tick(name: Name, text: Name, is_done: Annotated[bool, Body()]) -> None:
        lists.tick(name, text, is_done=is_done)

    @api.delete("/lists")
    def remove(name: Name, text: Name) -> None:
        lists.remove(name, text)
