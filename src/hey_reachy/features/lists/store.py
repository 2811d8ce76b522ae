"""The lists: our own, in one file, and their twins in Home Assistant."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from hey_reachy.core.errors import AssistantError, Unavailable
from hey_reachy.core.storage import Document
from hey_reachy.features.lists.items import Edit, Item, id_for
from hey_reachy.features.lists.naming import list_name
from hey_reachy.features.lists.twins import Twins
from hey_reachy.language.wording import content_words, signs_in

MOST_LISTS, MOST_ITEMS = 50, 500


class ListFull(AssistantError):
    apology = "Sorry, there is no room for that. Clear a list first."


class _Stored(BaseModel):
    version: Literal[1] = 1
    lists: dict[str, list[Item]] = {}

    @model_validator(mode="after")
    def _with_ids(self) -> Self:
        for name, items in self.lists.items():
            for place, item in enumerate(items):
                item.id = item.id or id_for(f"{name} {place} {item.text}")
        return self


class Lists:
    """Any thread may use it."""

    def __init__(self, folder: Path, twins: Twins, *, dry_run: bool = False) -> None:
        self._document = Document(folder / "lists.v1.json", _Stored, dry_run=dry_run)
        self.twins = twins

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self._document.read().lists, *self.twins.ids()]))

    def words(self) -> list[str]:
        """The lists' names and items, as far as they are known without asking Home Assistant."""
        lists = self._document.read().lists
        return [*lists, *(item.text for items in lists.values() for item in items)]

    def name_for(self, words: str) -> str | None:
        """None for words that can name no list."""
        name = list_name(words)
        alike = (e for e in self.names() if content_words(e) == content_words(name or "") != set())
        name = name if name in self.names() else next(alike, name)  # "jobs for May" is "May jobs"
        return name if name in self.names() else self.twins.name_for(words) or name

    def read(self, name: str = "") -> tuple[dict[str, list[Item]], bool]:
        """That list, or all. Also whether Home Assistant is down, and so some may be left out."""
        try:
            self.twins.require_known()
            return {each: self.items(each) for each in ([name] if name else self.names())}, False
        except Unavailable:
            own = self._document.read().lists  # which raises again if the fault is the disk's
            return {each: items for each, items in own.items() if name in ("", each)}, True

    def items(self, name: str) -> list[Item]:
        """What was put on our own list moves to its twin, once that is there."""
        own = self._document.read().lists.get(name, [])
        if name not in self.twins.ids():
            return own
        if own:
            there = {(each.key, each.is_done) for each in self.twins.items(name)}
            self.twins.apply([Edit(name, None, e) for e in own if (e.key, e.is_done) not in there])
            self._apply_to_own([Edit(name, each, None) for each in own])
        return self.twins.items(name)

    def apply(self, edits: Sequence[Edit]) -> list[Edit]:
        """Returns those that were made. One for an item that has gone meanwhile is left out."""
        theirs = [each for each in edits if each.name in self.twins.ids()]
        own = [each for each in edits if each not in theirs]
        return [*self.twins.apply(theirs), *(self._apply_to_own(own) if own else ())]

    def _apply_to_own(self, edits: Sequence[Edit]) -> list[Edit]:
        """An empty list is gone."""
        with self._document.editing() as stored:
            made = [e.applied_to(stored.lists.setdefault(e.name, [])) for e in edits]
            stored.lists = {name: items for name, items in stored.lists.items() if items}
            longest = max(map(len, stored.lists.values()), default=0)
            if len(stored.lists) > MOST_LISTS or longest > MOST_ITEMS:
                raise ListFull(f"The limits are {MOST_LISTS} lists, of {MOST_ITEMS} items each.")
        return list(filter(None, made))


def matching(words: str, lists: dict[str, list[Item]]) -> list[tuple[str, Item]]:
    """Each list's name and item that hold the words. A closer or an open one hides the others."""
    wanted, key = content_words(words), Item(text=words).key
    every = [(name, item) for name, items in lists.items() for item in items]
    near = [each for each in every if wanted and wanted <= content_words(each[1].text)]
    near = [each for each in near if signs_in(words) <= signs_in(each[1].text)]  # C++ is no C#
    exact = [each for each in every if each[1].key == key]
    same = [each for each in near if content_words(each[1].text) == wanted]
    found = exact or same or near
    found = [each for each in found if not each[1].is_done] or found
    return list({(name, item.key): (name, item) for name, item in found}.values())


def nearest(words: str, lists: dict[str, list[Item]]) -> tuple[str, Item] | None:
    """The only open item that shares a word, as "ring the vet" does with "rung the vet"."""
    said = content_words(words)
    every = ((name, item) for name, items in lists.items() for item in items if not item.is_done)
    found = [each for each in every if said & content_words(each[1].text)]
    return found[0] if len(found) == 1 else None
