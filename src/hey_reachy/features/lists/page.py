"""The page's routes for lists."""

from typing import Annotated

from fastapi import APIRouter, Body

from hey_reachy.core.errors import WrongField, require_short
from hey_reachy.core.serving import Name
from hey_reachy.features.lists.naming import items_in
from hey_reachy.features.lists.store import MOST_ITEM_CHARS, Item, Lists
from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.language.locale import result_words


def add_routes(api: APIRouter, lists: Lists, last_change: LastChange) -> None:
    @api.get("/lists")
    def listed() -> dict[str, list[Item]]:
        return {result_words("usual_list"): [], **lists.all()}

    @api.post("/lists")
    def add(name: Name, text: Name) -> None:
        if not (known := name if name in lists.names() else lists.name_for(name)):
            raise WrongField("name", "Give the list a name of up to three words, such as camping.")
        if not (texts := items_in(text, known)):
            raise WrongField("text", "Name something to add.")
        lists.add(known, texts)

    @api.put("/lists")
    def tick(name: Name, text: Name, is_done: Annotated[bool, Body()]) -> None:
        lists.tick(name, text, is_done=is_done)

    @api.patch("/lists")
    def reword(name: Name, old: Name, text: Name) -> None:
        require_short(MOST_ITEM_CHARS, item=text)
        if not (new := " ".join(text.split())):
            raise WrongField("text", "An item cannot be empty.")
        if new != old and new in (item.text for item in lists.items(name)):
            raise WrongField("text", "That is on the list already.")
        lists.change(
            name,
            lambda items: [
                Item(text=new, is_done=e.is_done) if e.text == old else e for e in items
            ],
        )

    @api.delete("/lists")
    def remove(name: Name, texts: Annotated[list[str], Body()]) -> str:
        before = lists.items(name)

        def with_them_again(items: list[Item]) -> list[Item]:
            present = {item.text: item for item in items}
            back = [present.pop(e.text, e) for e in before if e.text in {*present, *texts}]
            return [*back, *present.values()]

        lists.change(name, lambda items: [each for each in items if each.text not in texts])
        words = result_words("lists_back", names=name)
        return last_change.offer(lambda: lists.change(name, with_them_again), words)
