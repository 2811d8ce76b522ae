"""The lists: our own, in one file, and their twins in Home Assistant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from hey_reachy.abilities.memory.list_items import Edit, Item, id_for, list_name, usual_name_in
from hey_reachy.core.errors import AssistantError, Unavailable, require_short
from hey_reachy.core.storage import Document
from hey_reachy.links.home_assistant.client import Socket
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.layout import Entity
from hey_reachy.pipeline.undo.last_change import LastChange
from hey_reachy.words.locale import result_words
from hey_reachy.words.wording import content_words, listed, plain, some_of, to_you

MOST_LISTS, MOST_ITEMS = 50, 500
MOST_ITEM_CHARS = 120


@dataclass(frozen=True)
class Twins:
    """Lists that Home Assistant keeps. Where one of ours has a twin there, the twin is the list."""

    home: Home

    def ids(self) -> dict[str, str]:
        """Each one's entity, by our name for it. The only list of tasks is the to-do list."""
        ids = {list_name(each.name) or plain(each.name): each.id for each in self._entities()}
        for name in tuple(ids):
            usual = usual_name_in(name)
            if usual and usual not in ids and list(map(usual_name_in, ids)).count(usual) == 1:
                ids[usual] = ids.pop(name)
        return ids

    def name_for(self, words: str) -> str | None:
        """Of the one whose own name holds these words."""
        unusual = " ".join(word for word in words.split() if not usual_name_in(word))
        asked = content_words(unusual) or content_words(words)
        names = ((each.id, " ".join(name)) for each in self._entities() for name in each.names)
        named = {id for id, name in names if asked and asked <= content_words(name)}
        return next((name for name, id in self.ids().items() if {id} == named), None)

    def require_known(self) -> None:
        """Until the home has been read once, any list may have a twin."""
        if self.home.is_set_up:
            self.home.known_layout()

    def items(self, name: str) -> list[Item]:
        with self.home.client.socket() as socket:
            return _items_of(socket, self.ids()[name])

    def apply(self, edits: Sequence[Edit]) -> list[Edit]:
        """Returns those that were made, with Home Assistant's own ids."""
        if not edits:
            return []
        with self.home.client.socket() as socket:
            return list(filter(None, (_apply(socket, self.ids()[e.name], e) for e in edits)))

    def _entities(self) -> list[Entity]:
        return [each for each in self.home.layout.entities if each.domain == "todo"]


def _items_of(socket: Socket, id: str) -> list[Item]:
    asked = {"domain": "todo", "service": "get_items", "target": {"entity_id": id}}
    found = socket.ask("call_service", return_response=True, **asked)["response"][id]["items"]
    return [
        Item(
            id=each.get("uid") or each["summary"],
            text=each["summary"],
            is_done=each["status"] == "completed",
            details={key: each[key] for key in ("due", "description") if each.get(key)},
        )
        for each in found
    ]


def _apply(socket: Socket, id: str, edit: Edit) -> Edit | None:
    """An item is named by its uid, as two may have one text."""
    present = _items_of(socket, id)
    if not (made := edit.applied_to(list(present))) or socket.dry_run:
        return made
    before, after = made.before, made.after
    if after and not before:
        details = dict(after.details)
        if due := details.pop("due", None):
            details["due_datetime" if "T" in due else "due_date"] = due
        socket.act("add_item", id, {"item": after.text, **details})
        new = (e for e in _items_of(socket, id) if e.key == after.key and e not in present)
        before = next(new, Item(id=after.text, text=after.text))
        made = replace(made, after=(after := before.model_copy(update={"is_done": after.is_done})))
    if before and not after:
        socket.act("remove_item", id, {"item": before.id})
    elif before and after and before != after:
        status = "completed" if after.is_done else "needs_action"
        renamed = {"rename": after.text} if after.text != before.text else {}
        socket.act("update_item", id, {"item": before.id, "status": status, **renamed})
    return made


class ListFull(AssistantError):
    apology = "Sorry, there is no room for that. Clear a list first."


class StoredLists(BaseModel):
    version: Literal[1] = 1
    lists: dict[str, list[Item]] = {}

    @model_validator(mode="after")
    def _with_ids(self) -> Self:
        for name, items in self.lists.items():
            for place, item in enumerate(items):
                item.id = item.id or id_for(f"{name} {place} {item.text}")
        return self


@dataclass(frozen=True)
class Lists:
    """Any thread may use it, for the voice and the page alike. Each change can be undone."""

    document: Document[StoredLists]
    twins: Twins
    last_change: LastChange

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.document.read().lists, *self.twins.ids()]))

    def words(self) -> list[str]:
        """The lists' names and items, as far as they are known without asking Home Assistant."""
        lists = self.document.read().lists
        return [*lists, *(item.text for items in lists.values() for item in items)]

    def name_for(self, words: str) -> str | None:
        """None for words that can name no list."""
        if (typed := plain(words).removesuffix(" list")) in self.names():  # on the page
            return typed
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
            own = self.document.read().lists  # which raises again if the fault is the disk's
            return {each: items for each, items in own.items() if name in ("", each)}, True

    def items(self, name: str) -> list[Item]:
        """What was put on our own list moves to its twin, once that is there."""
        own = self.document.read().lists.get(name, [])
        if name not in self.twins.ids():
            return own
        if own:
            there = {(each.key, each.is_done) for each in self.twins.items(name)}
            self.twins.apply([Edit(name, None, e) for e in own if (e.key, e.is_done) not in there])
            self._apply_to_own([Edit(name, each, None) for each in own])
        return self.twins.items(name)

    def add(self, name: str, texts: Sequence[str]) -> list[str]:
        """Returns those that were there already. One that was ticked off is opened again."""
        require_short(MOST_ITEM_CHARS, name=name, item=max(texts, key=len))
        open_last = sorted(self.items(name), key=lambda each: not each.is_done)
        there, edits, known = {each.key: each for each in open_last}, [], []
        for new in (Item(id=id_for(), text=text) for text in texts):
            if not (old := there.get(new.key)):
                edits.append(Edit(name, None, new))
            elif old.is_done:
                edits.append(Edit(name, old, old.model_copy(update={"is_done": False})))
            else:
                known.append(new.text)
            there[new.key] = new
        self._change(edits)
        return known

    def update(self, items: Sequence[tuple[str, Item]], **changes: object) -> None:
        """Each of `items` comes with the name of its list."""
        self._change([Edit(name, item, item.model_copy(update=changes)) for name, item in items])

    def remove(self, items: Sequence[tuple[str, Item]]) -> str:
        """Returns the ticket for Undo."""
        return self._change([Edit(name, item, None) for name, item in items])

    def _change(self, edits: Sequence[Edit]) -> str:
        return self.last_change.offer(partial(self._take_back, self._apply(edits)))

    def _apply(self, edits: Sequence[Edit]) -> list[Edit]:
        """Returns those that were made. One for an item that has gone meanwhile is left out."""
        theirs = [each for each in edits if each.name in self.twins.ids()]
        own = [each for each in edits if each not in theirs]
        return [*self.twins.apply(theirs), *(self._apply_to_own(own) if own else ())]

    def _apply_to_own(self, edits: Sequence[Edit]) -> list[Edit]:
        """An empty list is gone."""
        with self.document.editing() as stored:
            made = [e.applied_to(stored.lists.setdefault(e.name, [])) for e in edits]
            stored.lists = {name: items for name, items in stored.lists.items() if items}
            longest = max(map(len, stored.lists.values()), default=0)
            if len(stored.lists) > MOST_LISTS or longest > MOST_ITEMS:
                raise ListFull(f"The limits are {MOST_LISTS} lists, of {MOST_ITEMS} items each.")
        return list(filter(None, made))

    def _take_back(self, made: Sequence[Edit]) -> str:
        if not (undone := self._apply([each.inverse for each in reversed(made)])[::-1]):
            return ""
        key = "changed_back"
        if len(ways := {(bool(each.before), bool(each.after)) for each in undone}) == 1:
            key = {(True, False): "taken_off", (False, True): "put_back"}.get(ways.pop(), key)
        texts = [item.text for each in undone if (item := each.after or each.before)]
        names = listed(list(dict.fromkeys(each.name for each in undone)))
        return result_words(key, items=to_you(some_of(texts)), names=names)
