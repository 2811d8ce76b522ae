"""The lists, in one file."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hey_reachy.core.errors import AssistantError, carrying_on, require_short
from hey_reachy.core.storage import Document
from hey_reachy.features.lists.naming import list_name
from hey_reachy.features.lists.twins import Twins
from hey_reachy.language.wording import content_words, plain

MOST_LISTS, MOST_ITEMS, MOST_ITEM_CHARS = 50, 500, 120


class ListFull(AssistantError):
    apology = "Sorry, there is no room for that. Clear a list first."


class Item(BaseModel):
    text: str
    is_done: bool = False


class _Stored(BaseModel):
    version: Literal[1] = 1
    lists: dict[str, list[Item]] = {}


class Lists:
    """Any thread may use it."""

    def __init__(self, folder: Path, twins: Twins, *, dry_run: bool = False) -> None:
        self._document = Document(folder / "lists.v1.json", _Stored, dry_run=dry_run)
        self._twins = twins

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self._document.read().lists, *self._twins.ids()]))

    def name_for(self, words: str) -> str | None:
        """None for words that can name no list."""
        name = list_name(words)
        return name if name in self.names() else self._twins.name_for(words) or name

    def all(self) -> dict[str, list[Item]]:
        """Without those that Home Assistant keeps, while it is down."""
        lists = dict(self._document.read().lists)
        with carrying_on():
            for name in self._twins.ids():
                lists[name] = self.items(name)
        return lists

    def items(self, name: str) -> list[Item]:
        """What was put on our own list moves to its twin, once that is there."""
        own = self._document.read().lists.get(name, [])
        if name not in self._twins.ids():
            return own
        there = self._twins.items(name)
        if own:
            known = {plain(text) for text, _ in there}
            joined = [*there, *((e.text, e.is_done) for e in own if plain(e.text) not in known)]
            self._twins.change_to(name, joined, there)
            with self._document.editing() as stored:
                stored.lists.pop(name, None)
            there = joined
        return [Item(text=text, is_done=is_done) for text, is_done in there]

    def add(self, name: str, texts: Sequence[str]) -> None:
        """An item that is there already is not doubled, and is no longer ticked off."""
        require_short(MOST_ITEM_CHARS, name=name, item=max(texts, key=len))
        new = {plain(text): Item(text=text) for text in texts}
        self.change(
            name, lambda items: [*(e for e in items if plain(e.text) not in new), *new.values()]
        )

    def tick(self, name: str, text: str, *, is_done: bool = True) -> None:
        ticked = Item(text=text, is_done=is_done)
        self.change(name, lambda items: [ticked if each.text == text else each for each in items])

    def remove(self, name: str, text: str | None = None) -> None:
        """With no text, every item."""
        self.change(name, lambda items: [each for each in items if text not in (None, each.text)])

    def change(self, name: str, change: Callable[[list[Item]], list[Item]]) -> None:
        """An empty list is gone."""
        if name in self._twins.ids():
            before = self.items(name)
            new, old = ([(e.text, e.is_done) for e in items] for items in (change(before), before))
            self._twins.change_to(name, new, old)
            return
        with self._document.editing() as stored:
            items = stored.lists[name] = change(stored.lists.get(name, []))
            stored.lists = {each: items for each, items in stored.lists.items() if items}
            if len(stored.lists) > MOST_LISTS or len(items) > MOST_ITEMS:
                raise ListFull(f"The limits are {MOST_LISTS} lists, of {MOST_ITEMS} items each.")

    def matching(self, words: str, name: str = "") -> list[tuple[str, str]]:
        """Each list's name and item that hold the words. An exact one hides the others."""
        wanted = content_words(words)
        found = [
            (each, item.text)
            for each, items in ({name: self.items(name)} if name else self.all()).items()
            for item in items
            if wanted and wanted <= content_words(item.text)
        ]
        return [each for each in found if content_words(each[1]) == wanted] or found
