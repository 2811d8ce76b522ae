"""The tools for lists."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from hey_reachy.abilities.memory import list_items
from hey_reachy.abilities.memory.list_items import Item, found_in, items_in
from hey_reachy.abilities.memory.lists import Lists
from hey_reachy.skills.built_in import SkillGroup, built_in
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.plan import Arguments, Ask, Call, Option, Say, Steps
from hey_reachy.skills.result import Question, Result
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import own_phrases, result_words
from hey_reachy.words.reader import RETRACTED, Act
from hey_reachy.words.wording import content_words, listed, plain_words, some_of, to_you

MOST_READ_OUT = 30

a_change = partial(built_in, is_on="unless switched off", effect="changes", repeatable=False)


class ItemsAdded(Result):
    name: str
    items: list[str]
    known: list[str]
    """Those that were there already."""

    @property
    def text(self) -> str:
        parts = (("items_added", self.items), ("items_known", self.known))
        said = (result_words(k, name=self.name, items=to_you(listed(e))) for k, e in parts if e)
        return " ".join(said)


class ListsRead(Result):
    lists: dict[str, list[str]]
    is_partial: bool = False
    """Home Assistant is down, and may keep more."""

    @property
    def text(self) -> str:
        said = []
        for name, items in self.lists.items():
            key, told = "list_read" if items else "list_empty", some_of(items, MOST_READ_OUT)
            said.append(result_words(key, name=name, items=to_you(told)))
        rest = [result_words("lists_out_of_reach")] * self.is_partial
        return " ".join([*said, *rest]) or result_words("no_lists")


class ListsNamed(Result):
    names: list[str]
    is_partial: bool

    @property
    def text(self) -> str:
        names = some_of([result_words("your_list", name=e) for e in self.names], MOST_READ_OUT)
        rest = [result_words("lists_out_of_reach")] * self.is_partial
        return " ".join([result_words("lists_named", names=names), *rest])


class ItemsFound(Result):
    name: str
    found: dict[str, list[tuple[str, str]]]
    """For each thing that was asked for, the lists and texts that hold it."""

    @property
    def text(self) -> str:
        there = [each for found in self.found.values() for each in found]
        said = [self._said("item_on", [t for n, t in there if n == e], e) for e in dict(there)]
        if missing := [text for text, found in self.found.items() if not found]:
            said.append(self._said("item_not_on", missing, self.name))
        key = "items_some" if there and missing else "items_yes" if there else "items_no"
        return result_words(key, facts=listed(said))

    def _said(self, key: str, texts: list[str], name: str) -> str:
        are_several = texts[1:] or re.search(result_words("plural_ending"), texts[0])
        verb = result_words("items_are" if are_several else "item_is")
        where = result_words("your_list" if name else "your_lists", name=name)
        return result_words(key, items=to_you(some_of(texts)), verb=verb, list=where)


class ItemsChanged(Result):
    change: str
    items: list[tuple[str, str]]
    """Each one's list and text."""
    missing: list[str]

    @property
    def text(self) -> str:
        texts = to_you(listed([text for _, text in self.items]))
        said = [result_words(self.change, items=texts)] if self.items else []
        said += [result_words("not_listed", items=listed(self.missing))] if self.missing else []
        return " ".join(said)


class ListCleared(Result):
    name: str


def _corrected(old: list[str], new: list[str], retracted: str) -> list[str]:
    """After "milk and eggs", "no, oat milk" replaces the milk. An unlike one replaces the last."""
    said = content_words(retracted or " ".join(new))
    kept = [each for each in old if said.isdisjoint(content_words(each))]
    replaced = [each for each in old if each not in kept]
    measure, of, thing = "".join(replaced[:1]).partition(" of ")
    if of and not new[1:] and plain_words(new[0])[-1:] == plain_words(measure)[-1:]:
        new = [f"{new[0]} of {thing}"]  # "make that three pounds"
    return [*(kept if replaced else old[: -len(new)]), *new]


@dataclass(eq=False)
class ListSkills(SkillGroup):
    table = "lists"
    lists: Lists

    def names(self) -> list[str]:
        return self.lists.names()

    def _bind(self, wording: Wording, tool: str) -> Steps:
        """Semicolons keep the reader's items apart, as one may hold a comma or an "and"."""
        before, names = list(wording.unused), wording.take("name", answers="name")
        name = " ".join(names)
        if names[1:] and self.lists.name_for(names[0]) in self.lists.names():
            name = names[0]  # the others are named, as they are no part of it
            wording.unused += [each for each in before if each.text in names[1:]]
        if name and not self.lists.name_for(name) and tool == "add_to_list":
            return (Say(result_words("no_list_name", name=name)),)
        new = list_items.whole_items(wording.take("text", answers="items"))
        if new and wording.known.get("items") and wording.clause.act == Act.CORRECTION:
            new = _corrected(items_in(wording.known["items"], ""), new, wording.words(RETRACTED))
        items = "; ".join(new)
        wording.take(*("amount", "time") * (tool != "add_to_list"))
        given = wording.known | ({"name": self.lists.name_for(name) or name} if name else {})
        if "name" not in given and (last := self._last_named(wording)):
            given["name"] = last
        if tool == "read_list" and wording.clause.way == "names":
            return (Call(tool, {"only_names": True}),)
        if items and tool != "clear_list":
            given["item" if tool == "read_list" else "items"] = items
        return (Call(tool, given),)

    def _last_named(self, wording: Wording) -> str | None:
        """For "what's on it now?", and for a known list whose name the reader has missed."""
        taken = {at for each in wording.clause.values for at in each.places}
        words = plain_words(wording.text)
        rest = (word for at, word in enumerate(words) if at not in taken)
        if usual := list_items.usual_name_in(" ".join(e for e in rest if e not in ("to", "do"))):
            return usual
        goes_on = wording.last_tool == wording.clause.skill == "add_to_list"
        if not (goes_on or own_phrases("lists", "that_list").found_in(words)):
            return None
        said = (each for each in self.lists.names() if f" {each} list" in wording.last_reply)
        return next(said, None)

    def _adding(self, given: Arguments) -> Deed:
        name = self.lists.name_for(str(given.get("name", ""))) or result_words("usual_list")
        items = items_in(str(given.get("items", "")), name)
        return Deed(hoped_for=ItemsAdded(name=name, items=items, known=[]))

    @a_change(
        reach=_adding, bind=partial(_bind, tool="add_to_list"), undo=lambda _: Call("undo_change")
    )
    def add_to_list(self, items: str, name: str = "") -> Result:
        """Add things to a list.

        Args:
            items: with commas between
            name: the list's name, default shopping
        """
        name = self.lists.name_for(name) or result_words("usual_list")
        if not (texts := items_in(items, name)):
            raise ValueError("Name something to add.")
        known = self.lists.add(name, texts)
        return ItemsAdded(name=name, items=list(Counter(texts) - Counter(known)), known=known)

    @built_in(
        is_on="unless switched off",
        effect="reads",
        things=lambda self: self.lists.words(),
        bind=partial(_bind, tool="read_list"),
    )
    def read_list(self, name: str = "", item: str = "", only_names: bool = False) -> Result:
        """Tell what is on a list.

        Args:
            name: optional, such as shopping or to-do
            item: optional, to tell only whether it is there
            only_names: true to tell only which lists there are
        """
        wanted = self.lists.name_for(name)
        lists, is_partial = self.lists.read(wanted or "")
        if only_names and lists:
            return ListsNamed(names=list(lists), is_partial=is_partial)
        if item:
            found = {
                text: [(name, each.text) for name, each in there if not each.is_done]
                for text, there in found_in(item, lists).items()
            }
            if found and (all(found.values()) or not is_partial):
                return ItemsFound(name=wanted or "", found=found)
            return ListsRead(lists={}, is_partial=is_partial)
        left = {key: [e.text for e in items if not e.is_done] for key, items in lists.items()}
        told = {each: items for each, items in left.items() if items or wanted}
        return ListsRead(lists=told, is_partial=is_partial)

    @a_change(bind=partial(_bind, tool="tick_off_list"))
    def tick_off_list(self, items: str, name: str = "") -> Result:
        """Tick things off a list, as done or bought."""
        tick_off = partial(self.lists.update, is_done=True)
        return self._change("tick_off_list", tick_off, items, name)

    @a_change(bind=partial(_bind, tool="remove_from_list"))
    def remove_from_list(self, items: str, name: str = "") -> Result:
        """Remove things from a list."""
        return self._change("remove_from_list", self.lists.remove, items, name)

    def _clearing(self, given: Arguments) -> Deed:
        name = str(given.get("name"))
        return Deed(words=result_words("clear_it", name=self.lists.name_for(name) or name))

    @a_change(confirm=True, reach=_clearing, bind=partial(_bind, tool="clear_list"))
    def clear_list(self, name: str) -> Result:
        """Clear a whole list."""
        self.lists.twins.require_known()
        if (wanted := self.lists.name_for(name) or name) not in self.lists.names():
            return ListsRead(lists={wanted: []})
        self.lists.remove([(wanted, each) for each in self.lists.items(wanted)])
        return ListCleared(name=wanted)

    def _change(
        self, tool: str, change: Callable[[list[tuple[str, Item]]], object], items: str, name: str
    ) -> Result:
        """Where the words could mean two items, nothing is changed."""
        lists, is_partial = self.lists.read(self.lists.name_for(name) or "")
        found = found_in(items, lists)
        if is_partial and not all(found.values()):
            return ListsRead(lists={}, is_partial=True)
        if several := next((each for each in found.values() if each[1:]), None):
            others = [text for text in found if found[text] is not several]
            options = []
            for each, item in several:
                call = Call(tool, {"items": ", ".join([item.text, *others]), "name": each})
                options.append(Option(result_words("item_of", item=item.text, name=each), call))
            return Question.which(options)
        chosen = list({(e[0][0], e[0][1].key): e[0] for e in found.values() if e}.values())
        if not chosen and len(found) < 2 and (near := list_items.nearest(items, lists)):
            question = result_words("do_you_mean", item=to_you(near[1].text))
            return Question(ask=Ask(question, Call(tool, {"items": near[1].text, "name": near[0]})))
        if chosen:
            change(chosen)
        changed = [(each, item.text) for each, item in chosen]
        return ItemsChanged(change=tool, items=changed, missing=[t for t in found if not found[t]])
