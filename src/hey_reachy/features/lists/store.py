"""The lists, in one file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hey_reachy.core.errors import AssistantError, require_short
from hey_reachy.core.storage import Document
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

    def __init__(self, folder: Path, *, dry_run: bool = False) -> None:
        self._document = Document(folder / "lists.v1.json", _Stored, dry_run=dry_run)

    def all(self) -> dict[str, list[Item]]:
        return self._document.read().lists

    def add(self, name: str, texts: Sequence[str]) -> None:
        """An item that is there already is not doubled, and is no longer ticked off."""
        require_short(MOST_ITEM_CHARS, name=name, item=max(texts, key=len))
        new = {plain(text): Item(text=text) for text in texts}
        with self._document.editing() as stored:
            kept = [each for each in stored.lists.get(name, ()) if plain(each.text) not in new]
            stored.lists[name] = [*kept, *new.values()]
            if len(stored.lists) > MOST_LISTS or len(stored.lists[name]) > MOST_ITEMS:
                raise ListFull(f"The limits are {MOST_LISTS} lists, of {MOST_ITEMS} items each.")

    def restore(self, lists: dict[str, list[Item]]) -> None:
        """Each of these becomes what it is here. An empty one is gone."""
        with self._document.editing() as stored:
            stored.lists = {name: items for name, items in (stored.lists | lists).items() if items}

    def matching(self, words: str, name: str = "") -> list[tuple[str, str]]:
        """Each list's name and item that hold the words. An exact one hides the others."""
        wanted = content_words(words)
        found = [
            (each, item.text)
            for each, items in self.all().items()
            for item in items
            if name in ("", each) and wanted and wanted <= content_words(item.text)
        ]
        return [each for each in found if content_words(each[1]) == wanted] or found

    def tick(self, name: str, text: str, *, is_done: bool = True) -> None:
        with self._document.editing() as stored:
            for item in (each for each in stored.lists.get(name, ()) if each.text == text):
                item.is_done = is_done

    def remove(self, name: str, text: str | None = None) -> None:
        """With no text, every item. An empty list is gone."""
        with self._document.editing() as stored:
            kept = [each for each in stored.lists.get(name, ()) if text not in (None, each.text)]
            stored.lists = {k: items for k, items in (stored.lists | {name: kept}).items() if items}
