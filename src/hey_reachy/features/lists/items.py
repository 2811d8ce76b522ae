"""An item of a list, and one change to it, which has an inverse."""

import uuid
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, Field

MOST_ITEM_CHARS = 120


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
