"""Judges each call, whoever wrote it: run, ask first, or refuse. See docs/permission.md."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any, Literal, NoReturn

from pydantic import BaseModel
from strands.hooks import BeforeToolCallEvent
from strands.tools.tools import PythonAgentTool
from strands.types.tools import ToolUse

from hey_reachy.core.errors import UsageError, carrying_on
from hey_reachy.core.storage import Document
from hey_reachy.pipeline.queue.request import Request
from hey_reachy.skills.built_in import PLANNED_CALL
from hey_reachy.skills.deed import Deed, Guard, Thing
from hey_reachy.skills.plan import Ask, Call, Consent, Manner
from hey_reachy.skills.questions import deed_in_words
from hey_reachy.skills.result import Result
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.words.locale import reply
from hey_reachy.words.wording import some_of

log = logging.getLogger(__name__)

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


@dataclass
class Gate:
    """A hook of one wake's agent. It runs on the wake's event loop."""

    choices: Choices
    asker: Asker
    skills: Mapping[str, Skill]
    say: Callable[[str], None]
    manner: Manner = "order"
    doubtful: frozenset[str] = frozenset()
    """The tools that the words may not have asked for."""
    question: Ask | None = None
    has_refused: bool = False
    note: str = ""
    """What is said of an "always"."""

    def admits(self, tool: str) -> bool:
        """Whether the asker may use it at all. If not, that is said."""
        if self.asker != Asker.GUEST or not (skill := self.skills.get(tool)):
            return True
        is_a_move = skill.origin == BUILT_IN and skill.effect in ("moves", "shows")
        if not (is_open := is_a_move or skill.traits.is_open_to_guests):
            self._refuse(tool)
        return is_open

    async def hold(self, event: BeforeToolCallEvent) -> None:
        name, given = event.tool_use["name"], event.tool_use["input"]
        if not (skill := self.skills.get(name)):
            return  # the agent holds no other tools, so it reports an unknown one
        if not self.admits(name):
            event.cancel_tool = True
            return
        arguments, deed = given if isinstance(given, dict) else {}, Deed()
        call = event.invocation_state.get(PLANNED_CALL) or Call(name, arguments)
        if skill.workings.reach:
            try:
                deed = await asyncio.to_thread(skill.deed_of, call)
            except Exception as error:  # it is reported as the tool's own failure
                event.selected_tool = _in_place_of(skill, partial(_raise, error))
                return
        if not self._lets_run(skill, call, deed):
            event.cancel_tool = True
        elif deed.carry_out:
            event.selected_tool = _in_place_of(skill, deed.carry_out)

    def _lets_run(self, skill: Skill, call: Call, deed: Deed) -> bool:
        """If not, it has refused, or it has a question."""
        own = thing_for(skill)
        if own and own.least == Guard.NOTHING and self.manner == "order":
            own = None  # an order needs no trust in the guess that the tool only reads
        things = (*deed.things, *filter(None, [own]))
        guards = {each: guard for each in things if (guard := self.choices.guard_of(each))}
        needs_a_hand = Guard.HAND in guards.values()
        if self.asker == Asker.GUEST and (needs_a_hand or deed.is_private):
            self._refuse(skill.name)
            return False
        is_voice_too_little = needs_a_hand and self.asker == Asker.VOICE
        consent = call.consent
        is_covered = consent and all(each == own or each.id in consent.things for each in guards)
        if consent and is_covered and not is_voice_too_little:
            self._keep(consent, list(guards), own)
            return True
        is_questioned = skill.is_an_added_change and self.manner == "question"
        if not (guards or is_questioned or skill.name in self.doubtful):
            return True
        if needs_a_hand and self.asker != Asker.OWNER:
            key = "confirm_voice_too_little" if is_covered else "confirm_by_hand"
        elif guards and not needs_a_hand and all(each.least == Guard.NOTHING for each in guards):
            key = "confirm_first_use" if own else "confirm_or_always"
        else:
            key = "confirm"
        words = deed.words or deed_in_words(skill, call.arguments)
        if hidden := [e.name for e in guards if e != own and e.name not in words]:
            words = reply("reaching", deed=words, names=some_of(hidden))
        held = Call(call.tool, deed.arguments or call.arguments, lasts=call.lasts)
        if first := self.question:
            self.question = replace(first, waiting=(*first.waiting, held))
        else:
            ids = tuple(each.id for each in guards)
            self.question = Ask(reply(key, deed=words), held, things=ids, needs_a_hand=needs_a_hand)
        return False

    def _refuse(self, tool: str) -> None:
        log.info("The broker may not call %s. If you trust it, set MQTT_TRUSTED=1.", tool)
        if not self.has_refused:
            self.say(reply("not_for_guests"))
        self.has_refused = True

    def _keep(self, consent: Consent, things: list[Thing], own: Thing | None) -> None:
        """The first yes to a tool that seems only to read holds for later questions too."""
        if self.asker == Asker.GUEST:
            return
        named = [each for each in things if each.id in consent.things]
        lasting = [
            e for e in named if e.least == Guard.NOTHING and (consent.is_for_always or e == own)
        ]
        is_kept = False
        with carrying_on("It will ask again."):
            for each in lasting:
                self.choices.choose(each, Guard.NOTHING)
            is_kept = bool(things) and lasting == things
        if consent.is_for_always:
            self.note = reply("always_kept" if is_kept else "always_refused")


def thing_for(skill: Skill) -> Thing | None:
    """The tool itself, where it needs a yes: at each call, or once before a question may run it."""
    thing = Thing(f"tool:{skill.name}", skill.spoken_name, Guard.YES)
    if skill.traits.confirm:
        guard = Guard.HAND if skill.traits.confirm == "by hand" else Guard.YES
        return replace(thing, guard=guard, least=Guard.YES)
    return thing if skill.traits.effect is None and skill.effect == "reads" else None


def _in_place_of(skill: Skill, carry_out: Callable[[], Result]) -> PythonAgentTool:
    def run(use: ToolUse, /, **_: Any) -> Any:
        return carry_out().for_strands() | {"toolUseId": use["toolUseId"]}

    return PythonAgentTool(skill.name, skill.tool.tool_spec, run)


def _raise(error: Exception) -> NoReturn:
    raise error
