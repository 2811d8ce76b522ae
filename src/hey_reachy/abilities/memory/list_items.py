"""An item of a list, one change to it, and the reading of items and lists' names."""

import re
import uuid
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, Field

from hey_reachy.words.locale import Phrases, own_phrases, phrases, skill_table
from hey_reachy.words.wording import content_words, plain_words, signs_in

MOST_NAME_WORDS = 4


def id_for(seed: str = "") -> str:
    """With a seed it is the same each time, for an item that was stored with no id."""
    return (uuid.uuid5(uuid.NAMESPACE_OID, seed) if seed else uuid.uuid4()).hex[:12]


class Item(BaseModel):
    id: str = ""
    text: str
    is_done: bool = False
    details: dict[str, Any] = Field(default={}, exclude=True)
    """What else Home Assistant keeps of it, such as its date."""

    @property
    def key(self) -> str:
        """Two are the same only if they differ in no more than capitals and spaces."""
        return " ".join(self.text.casefold().split())


@dataclass(frozen=True)
class Edit:
    name: str
    """The list's."""
    before: Item | None
    after: Item | None
    place: int | None = None
    """Where the item stood, so that it can come back there."""

    @property
    def inverse(self) -> "Edit":
        return replace(self, before=self.after, after=self.before)

    @property
    def changes(self) -> dict[str, Any]:
        """Only what it changes, so that what someone else did to the item meanwhile stays."""
        return {k: new for k, new in self.after or () if new != getattr(self.before, k, None)}

    def applied_to(self, items: list[Item]) -> "Edit | None":
        """None if its item is no longer there."""
        if not self.before:
            assert self.after
            items.insert(len(items) if self.place is None else self.place, self.after)
            return self
        place = next((n for n, each in enumerate(items) if each.id == self.before.id), None)
        if place is None:
            return None
        before = items[place]
        after = self.after and before.model_copy(update=self.changes)
        items[place : place + 1] = [after] if after else []
        return Edit(self.name, before, after, place)


def list_name(words: str) -> str | None:
    """The one name of a list, however it was said. None for words that name none of ours."""
    said = own_phrases("lists", "around_a_name").removed_from(plain_words(words))
    if said[2:] and said[0] in phrases("prepositions") and said[1] in phrases("determiners"):
        said = said[2:]  # "a list for the garden"
    others = skill_table("lists")["same_lists"].items()
    name = next((name for name, each in others if " ".join(said) in Phrases(each)), "")
    is_odd = own_phrases("lists", "no_names").found_in(said[:1])
    return name or (" ".join(said) if 0 < len(said) <= MOST_NAME_WORDS and not is_odd else None)


def items_in(words: str, name: str) -> list[str]:
    """ "And" parts things to buy, but not the words of one job."""
    if ";" in words:
        return [item for part in words.split(";") if (item := _bare(part))]
    pairs = "|".join(own_phrases("lists", "one_thing").all)
    join = r", (?:and )?" if name in own_phrases("lists", "jobs") else r",? and |, "
    joins = (each for each in re.finditer(rf"(?i:\b(?:{pairs})\b)|({join})", words) if each[1])
    edges = [0, *(at for each in joins for at in each.span()), len(words)]
    parts = (words[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [item for part in parts if (item := _bare(part))]


def whole_items(spans: list[str]) -> list[str]:
    """ "Six" and "a bag of" are no items by themselves, and "fish and chips" is one."""
    items: list[str] = []
    for span in spans:
        last = plain_words(items[-1]) if items else []
        is_cut = last and last[-1] in phrases("of", "bare_joins")
        has_a_noun = any(map(str.isalpha, phrases("determiners").removed_from(last)))
        pair = " ".join([*last, "and", *plain_words(span)])
        if is_cut or (last and not has_a_noun):
            items[-1] += f" {span}"
        elif last and pair in own_phrases("lists", "one_thing"):
            items[-1] += f" and {span}"
        else:
            items.append(span)
    return items


def _bare(item: str) -> str:
    return re.sub(r"(?i)^some ", "", item.strip())


def usual_name_in(name: str) -> str | None:
    """ "Personal tasks" is a kind of to-do list."""
    usual = skill_table("lists")["same_lists"].items()
    return next((key for key, each in usual if Phrases(each).found_in(plain_words(name))), None)


def found_in(words: str, lists: dict[str, list[Item]]) -> dict[str, list[tuple[str, Item]]]:
    """For each thing that the words name. They name one thing, if an item holds them all."""
    texts = [words] if _matching(words, lists) else items_in(words, "")
    return {text: _matching(text, lists) for text in texts}


def _matching(words: str, lists: dict[str, list[Item]]) -> list[tuple[str, Item]]:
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
