"""The guards that the owner has chosen, by "always" or on the page."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hey_reachy.core.errors import UsageError, carrying_on
from hey_reachy.core.storage import Document
from hey_reachy.skills.deed import Guard, Thing

MOST_CHOICES = 5000


class Choice(BaseModel):
    name: str
    guard: Guard
    usual: Guard
    """The thing's own guard at that time."""


class _Stored(BaseModel):
    version: Literal[1] = 1
    things: dict[str, Choice] = {}


class Choices:
    """Any thread may use it."""

    def __init__(self, folder: Path, *, dry_run: bool = False) -> None:
        self._document = Document(folder / "permissions.v1.json", _Stored, dry_run=dry_run)

    def all(self) -> dict[str, Choice]:
        return self._document.read().things

    def guard_of(self, thing: Thing) -> Guard:
        """A choice lapses if the thing turns out to do more, as when a relay is renamed "gate"."""
        with carrying_on("Until then the usual questions are asked."):
            if (choice := self.all().get(thing.id)) and choice.usual >= thing.guard:
                return max(choice.guard, thing.least)
        return thing.guard

    def choose(self, thing: Thing, guard: Guard) -> None:
        if guard < thing.least:
            raise UsageError(f"{thing.name} always needs a yes.")
        with self._document.editing() as stored:
            stored.things.pop(thing.id, None)
            if guard != thing.guard:
                stored.things[thing.id] = Choice(name=thing.name, guard=guard, usual=thing.guard)
            if len(stored.things) > MOST_CHOICES:
                raise UsageError(f"Up to {MOST_CHOICES} things can have a choice of their own.")
