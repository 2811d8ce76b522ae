"""Facts, in the file format of Pollen's conversation app. The newest is first."""

import random
import string
import time
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from hey_reachy.core.errors import AssistantError
from hey_reachy.core.storage import Document

FACTS_FILE = "memory.v1.json"
MOST_FACTS = 5000
MOST_FACT_CHARS = 280


class FactTooLong(AssistantError):
    apology = "Sorry, that is too long to remember."


class MemoryFull(AssistantError):
    apology = "Sorry, my memory is full. Have me forget something first."


class Fact(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str
    text: str
    created_ms: Annotated[int, BeforeValidator(lambda v: int(v) if type(v) is float else v)] = (
        Field(alias="createdAt")
    )


class StoredFacts(BaseModel):
    model_config = ConfigDict(extra="allow")

    version: Literal[1] = 1
    facts: list[Fact] = []


class Facts:
    def __init__(self, folder: Path, *, dry_run: bool = False) -> None:
        self._document = Document(folder / FACTS_FILE, StoredFacts, dry_run=dry_run)

    def all(self) -> list[Fact]:
        return self._document.read().facts

    def add(self, text: str, replaced: Collection[Fact] = ()) -> Fact:
        """A fact that is known already becomes the newest."""
        newest = max((each.created_ms for each in self.all()), default=0)
        now = max(time.time_ns() // 10**6, newest + 1)  # it stays the newest if the clock is behind
        suffix = "".join(random.choices(string.ascii_lowercase + string.digits, k=6))
        fact = Fact(id=f"m_{now}_{suffix}", text=checked(text), createdAt=now)
        self.exchange([*replaced, *self.same_as(text)], [fact])
        return fact

    def same_as(self, text: str) -> list[Fact]:
        return [each for each in self.all() if each.text.lower() == " ".join(text.lower().split())]

    def exchange(self, old: Collection[Fact], new: Collection[Fact]) -> None:
        """By their ids, in one write."""
        gone = {fact.id for fact in (*old, *new)}
        with self._document.editing() as stored:
            facts = [*new, *(each for each in stored.facts if each.id not in gone)]
            if len(facts) > max(MOST_FACTS, len(stored.facts)):
                raise MemoryFull(f"{MOST_FACTS} facts are stored, which is the limit.")
            stored.facts = sorted(facts, key=lambda fact: -fact.created_ms)

    def merge(self, facts: Iterable[Fact]) -> int:
        """Returns how many were new."""
        with self._document.editing() as stored:
            known = {fact.text.lower() for fact in stored.facts}
            new = [fact for fact in facts if fact.text.lower() not in known]
            if len(known) + len(new) > MOST_FACTS:
                raise MemoryFull(f"That would pass the limit of {MOST_FACTS} facts.")
            stored.facts = sorted([*stored.facts, *new], key=lambda fact: -fact.created_ms)
        return len(new)


def checked(text: str) -> str:
    if not (text := " ".join(text.split())):
        raise AssistantError("The fact is empty.")
    if len(text) > MOST_FACT_CHARS:
        raise FactTooLong(f"A fact may have up to {MOST_FACT_CHARS} characters.")
    return text
