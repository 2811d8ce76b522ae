"""Reads sentence templates: the locale's, those that skills declare, and the owner's file.

The common types of value are here. Skills bring more of their own.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal, Self

import hassil
from hassil.parser import ParseError
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from hey_reachy.core.errors import UsageError, first_problem
from hey_reachy.skills.skill import BUILT_IN, Skill, SlotReader
from hey_reachy.words.amounts import count_of, is_angle, times_of
from hey_reachy.words.locale import phrases
from hey_reachy.words.wording import number_of, plain

Slots = Mapping[str, SlotReader]
FREE_TEXT = frozenset({"any", "text"})
"""These have any length."""
AS_SAID = FREE_TEXT | {"sum"}
"""These keep the user's own spelling and signs."""
SETS = {"count": "times", "emotion": "name", "feeling": "name", "emotion_verb": "name"}
"""The argument that a slot sets, where it does not have the slot's name."""
MOST_FILE_BYTES = 200_000
MOST_FILLERS = 5000
MOST_NESTING = 10


def common_slots() -> dict[str, SlotReader]:
    return {
        "times": times_of,
        "count": lambda text: None if text in phrases("multiples") else count_of(text),
        "number": number_of,
        "negative": lambda text: -n if (n := number_of(text)) and n < 0 else None,
        "angle": lambda text: text if is_angle(text) else None,
        "any": lambda text: text,
        "text": _text,
    }


def _text(text: str) -> str | None:
    return text if phrases("vague", "small_words", "fillers").removed_from(text.split()) else None


class Reflex(BaseModel):
    model_config = ConfigDict(extra="forbid")

    say: list[str]
    then: list[str] = []
    """Short forms that count only after a step of the same kind: "look left, then right"."""
    tool: str | None = None
    arguments: dict[str, Any] = {}
    reply: str = ""
    ask: str = ""
    """The question for the value that these sentences leave out."""
    refers_back: str = ""
    """The value that is filled with what the user has just stated."""
    does: Literal["stop", "again", "say_again", "abilities", "briefing"] | None = None

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not (self.tool or self.reply or self.does):
            raise ValueError("it needs a tool or a reply")
        return self


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: Literal[1] = 1
    words: dict[str, str] = {}
    reflex: list[Reflex] = []


@dataclass(frozen=True)
class Template:
    reflex: Reflex
    is_short_form: bool
    data: hassil.IntentData
    slots: frozenset[str]
    needs: frozenset[frozenset[str]]
    """A match holds one word of each."""
    words: frozenset[str]
    """All that it can match outside its slots."""

    @property
    def has_free_text(self) -> bool:
        return not self.slots.isdisjoint(FREE_TEXT)

    def may_fit(self, words: Sequence[str]) -> bool:
        return not any(options.isdisjoint(words) for options in self.needs)


class Templates:
    """The owner's come first, and their words extend those of the same name."""

    def __init__(
        self,
        tables: Sequence[dict[str, Any]],
        skills: Mapping[str, Skill],
        slots: Slots,
        own_file: Path | None,
    ) -> None:
        self._skills, self._slots = skills, slots
        self._words: dict[str, str] = {}
        self.rules: dict[str, hassil.Sentence] = {}
        self.all: list[Template] = []
        files = [_File(words=t.get("words", {}), reflex=t.get("reflex", [])) for t in tables]
        replaced = {
            name
            for table in tables
            for name in table.get("skill", ())
            if name not in skills or skills[name].origin != BUILT_IN
        }
        for file in files:
            file.reflex = [each for each in file.reflex if each.tool not in replaced]
        origin: object = "The locale"
        try:
            self._add(*files)
            for skill in (each for each in skills.values() if each.traits.sentences):
                origin = f"The tool {skill.name} ({skill.origin})"
                self._add(_File(reflex=[Reflex(say=list(skill.traits.sentences), tool=skill.name)]))
            if origin := own_file:
                self._add(_read(origin))
        except ValidationError as error:
            raise UsageError(f"{origin}, {first_problem(error)}.") from error
        except ValueError as error:
            raise UsageError(f"{origin}: {error}.") from error
        filler = self._parsed("<polite>|<join>").expression
        samples = hassil.sample_expression(filler, expansion_rules=self.rules)
        self.fillers = frozenset(" ".join(each.split()) for each in islice(samples, MOST_FILLERS))

    def _add(self, *files: _File) -> None:
        for name, words in (each for file in files for each in file.words.items()):
            self._words[name] = "|".join(filter(None, [self._words.get(name), words]))
            self.rules[name] = self._parsed(self._words[name])
        for words in self._words.values():
            self._require_defined(words)
        added = []
        for reflex in (each for file in files for each in file.reflex):
            if reflex.tool and reflex.tool not in self._skills:
                raise ValueError(f"there is no tool {reflex.tool!r}")
            added += [self._template(reflex, text) for text in (*reflex.say, *reflex.then)]
        # Free text could swallow words that another template would understand.
        self.all = sorted([*added, *self.all], key=lambda each: each.has_free_text)

    def _template(self, reflex: Reflex, text: str) -> Template:
        self._require_defined(text)
        data = hassil.IntentData([self._spelled(text, self._skills.get(reflex.tool or ""))])
        self._parsed(text)
        [sentence] = data.sentences
        slots = frozenset(sentence.list_names(self.rules))
        if unknown := slots - set(self._slots):
            raise ValueError(f"in {text!r}, {{{min(unknown)}}} is not defined")
        needs = sentence.get_required_clauses(self.rules)
        return Template(reflex, text not in reflex.say, data, slots, needs, self._words_of(text))

    def _words_of(self, text: str) -> frozenset[str]:
        own = self._spelled(text, None).translate(str.maketrans("()[]|", "     ")).split()
        named = (self._words_of(self._words[name]) for name in set(re.findall(r"<(\w+)>", text)))
        return frozenset(own).union(*named)

    def _require_defined(self, text: str, depth: int = 0) -> None:
        if depth > MOST_NESTING:
            raise ValueError(f"in {text!r}, the <words> refer to themselves")
        for name in re.findall(r"<(\w+)>", text):
            if name not in self._words:
                raise ValueError(f"in {text!r}, <{name}> is not defined")
            self._require_defined(self._words[name], depth + 1)

    def _parsed(self, text: str) -> hassil.Sentence:
        try:
            if any(text.count(one) != text.count(other) for one, other in ("()", "[]", "{}", "<>")):
                raise ParseError
            return hassil.parse_sentence(self._spelled(text, None))
        except (ParseError, ValueError) as error:
            raise ValueError(f"in {text!r}, the brackets do not pair up") from error

    def _spelled(self, text: str, skill: Skill | None) -> str:
        """With its words in plain form, and each slot's name holding its type."""

        def spell(found: re.Match[str]) -> str:
            if not found["slot"]:
                return found[0] if found[0][0] == "<" else f" {plain(found[0])} "
            slot, name = found["slot"], found["name"] or ""
            parameter = skill.parameters.get(slot) if skill else None
            if parameter and not name and slot not in self._slots:
                slot, name = "number" if parameter.is_number else "text", slot
            return f"{{{slot}:{slot}/{name}}}"

        spelled = re.sub(r"\{(?P<slot>\w+)(?::(?P<name>\w+))?\}|<\w+>|[^()\[\]|<>{}]+", spell, text)
        return f"({' '.join(spelled.split())})"


def _read(file: Path) -> _File:
    try:
        if file.stat().st_size > MOST_FILE_BYTES:
            raise ValueError(f"it is over {MOST_FILE_BYTES // 1000} kB")
        return _File.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise ValueError(f"{error}. It must be TOML, in UTF-8") from error
