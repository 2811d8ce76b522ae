"""Judges one call: run, ask first, or refuse. docs/permission.md has the table."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hey_reachy.core.errors import UsageError, carrying_on
from hey_reachy.core.storage import Document
from hey_reachy.pipeline.queue.request import Request
from hey_reachy.skills.deed import Deed, Guard, Thing
from hey_reachy.skills.plan import Ask, Call, Consent, Manner
from hey_reachy.skills.questions import deed_in_words
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.words.locale import reply
from hey_reachy.words.wording import some_of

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


class Asker(Enum):
    OWNER = auto()
    """Typed or tapped, or through a broker that is trusted."""
    PUSH = auto()
    """On an antenna. It counts as the owner's hand."""
    VOICE = auto()
    """It may come through a window."""
    GUEST = auto()

    @classmethod
    def of(cls, request: Request) -> "Asker":
        if request.is_guest:
            return cls.GUEST
        by_hand = {"text": cls.OWNER, "mqtt": cls.OWNER, "touch": cls.PUSH}
        return by_hand.get(request.source, cls.VOICE)


@dataclass(frozen=True)
class Run:
    note: str = ""
    """What is said of an "always"."""


@dataclass(frozen=True)
class Refusal:
    words: str


@dataclass(frozen=True)
class Gate:
    """For one wake."""

    choices: Choices
    asker: Asker
    manner: Manner = "order"

    def refusal(self, skill: Skill, deed: Deed | None = None) -> Refusal | None:
        is_a_move = skill.origin == BUILT_IN and skill.effect in ("moves", "shows")
        is_open = (is_a_move or skill.traits.is_open_to_guests) and not (deed and deed.is_private)
        if self.asker == Asker.GUEST and not is_open:
            return Refusal(reply("not_for_guests"))
        return None

    def judge(
        self, skill: Skill, call: Call, deed: Deed, *, is_doubtful: bool = False
    ) -> Run | Ask | Refusal:
        """`is_doubtful` is for a call that the words may not have asked for."""
        if refusal := self.refusal(skill, deed):
            return refusal
        own = thing_for(skill)
        if own and own.least == Guard.NOTHING and self.manner == "order":
            own = None  # an order needs no trust in the guess that the tool only reads
        things = (*deed.things, *filter(None, [own]))
        guards = {each: guard for each in things if (guard := self.choices.guard_of(each))}
        needs_a_hand = Guard.HAND in guards.values()
        if needs_a_hand and self.asker == Asker.GUEST:
            return Refusal(reply("not_for_guests"))
        is_voice_too_little = needs_a_hand and self.asker == Asker.VOICE
        consent = call.consent
        is_covered = consent and all(each == own or each.id in consent.things for each in guards)
        if consent and is_covered and not is_voice_too_little:
            return Run(self._keep(consent, list(guards), own))
        if not (guards or is_doubtful or (skill.is_an_added_change and self.manner == "question")):
            return Run()
        if needs_a_hand and self.asker != Asker.OWNER:
            key = "confirm_voice_too_little" if is_covered else "confirm_by_hand"
        elif guards and not needs_a_hand and all(each.least == Guard.NOTHING for each in guards):
            key = "confirm_first_use" if own else "confirm_or_always"
        else:
            key = "confirm"
        words = deed.words or deed_in_words(skill, call.arguments)
        if hidden := [e.name for e in guards if e != own and e.name not in words]:
            words = reply("reaching", deed=words, names=some_of(hidden))
        return Ask(
            reply(key, deed=words),
            Call(call.tool, deed.arguments or call.arguments, lasts=call.lasts),
            things=tuple(each.id for each in guards),
            needs_a_hand=needs_a_hand,
        )

    def _keep(self, consent: Consent, things: list[Thing], own: Thing | None) -> str:
        """The first yes to a tool that seems only to read holds for later questions too."""
        if self.asker == Asker.GUEST:
            return ""
        named = [each for each in things if each.id in consent.things]
        lasting = [
            e for e in named if e.least == Guard.NOTHING and (consent.is_for_always or e == own)
        ]
        is_kept = False
        with carrying_on("It will ask again."):
            for each in lasting:
                self.choices.choose(each, Guard.NOTHING)
            is_kept = bool(things) and lasting == things
        note = reply("always_kept" if is_kept else "always_refused")
        return note if consent.is_for_always else ""


def thing_for(skill: Skill) -> Thing | None:
    """The tool itself, where it needs a yes: at each call, or once before a question may run it."""
    thing = Thing(f"tool:{skill.name}", skill.spoken_name, Guard.YES)
    if skill.traits.confirm:
        guard = Guard.HAND if skill.traits.confirm == "by hand" else Guard.YES
        return replace(thing, guard=guard, least=Guard.YES)
    return thing if skill.traits.effect is None and skill.effect == "reads" else None
