"""The first stage. It takes a request only if sentence templates account for every word of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import hassil

from hey_reachy.pipeline.understanding.templates import (
    AS_SAID,
    FREE_TEXT,
    SETS,
    Reflex,
    Slots,
    Template,
    Templates,
)
from hey_reachy.skills.plan import Arguments
from hey_reachy.words.amounts import angle_in
from hey_reachy.words.locale import LANGUAGE, phrases
from hey_reachy.words.reader import MOST_WORDS
from hey_reachy.words.wording import Word, as_said, tidied, words_in

MOST_WORDS_A_STEP = 20  # but the last, which may hold free text
MOST_WORDS_TO_STOP = 10
MOST_WORDS_A_VALUE = 14


@dataclass(frozen=True)
class Match:
    reflex: Reflex
    arguments: Arguments

    @property
    def kind(self) -> str:
        return kind_of(self.reflex.tool, self.arguments)


def kind_of(tool: str | None, arguments: Mapping[str, Any]) -> str:
    """A short form follows only its own kind: a tilt a tilt, and a look a look."""
    return f"{tool} {sorted(set(arguments) & phrases('own_kinds').all)}"


@dataclass(frozen=True)
class SentenceMatcher:
    templates: Templates
    slots: Slots

    def matches(self, request: str, after: str = "") -> list[Match] | None:
        """None unless it holds only steps and politeness. `after` is the last step's kind."""
        text = tidied(request)
        words = words_in(text)
        words = words[: len(phrases("sign_offs").before_trailing([w.plain for w in words]))]
        search = _Search(self, text, words)
        if len(words) > MOST_WORDS:  # only free text is so long, and its tool will refuse it
            said = [word.plain for word in words]
            lead = len(said) - len(phrases("politeness", "asking").after_leading(said))
            return [whole] if (whole := search.step(lead, len(words), "")) else None

        @cache
        def rest(start: int, kind: str) -> list[Match] | None:
            if start == len(words):
                return []
            shorter = range(min(len(words) - 1, start + MOST_WORDS_A_STEP), start, -1)
            for end in (len(words), *shorter):
                match = search.step(start, end, kind)
                # "Again" is a step only alone. Beside a step it is a filler.
                if match and not (match.reflex.does and kind):
                    later = rest(end, match.kind)
                    if later is not None and not (match.reflex.does and later):
                        return [match, *later]
                if search.is_filler(start, end) and (later := rest(end, kind)) is not None:
                    return later
            return None

        return rest(0, after)

    @cached_property
    def _stops(self) -> list[Template]:
        return [each for each in self.templates.all if each.reflex.does == "stop"]

    def stop_in(self, request: str) -> Match | None:
        words = [word.plain for word in words_in(tidied(request))]
        # Every request comes here on its trigger's thread, even in a flood.
        if len(words) > MOST_WORDS_TO_STOP or not any(e.may_fit(words) for e in self._stops):
            return None
        found = self.matches(" ".join(dict.fromkeys(words)))  # "Stop, stop!" is as good as "stop"
        return found[0] if found and found[0].reflex.does == "stop" else None


class _Search:
    """hassil matches one sentence at a time, so it is given each part of one request in turn."""

    def __init__(self, matcher: SentenceMatcher, text: str, words: list[Word]) -> None:
        self._text, self._words, self._slots = text, words, matcher.slots
        self._said = [word.plain for word in words]
        self._templates = matcher.templates
        self._possible = [each for each in matcher.templates.all if each.may_fit(self._said)]
        self._found: dict[str, list[str]] = {}

    def is_filler(self, start: int, end: int) -> bool:
        return " ".join(self._said[start:end]) in self._templates.fillers

    def step(self, start: int, end: int, kind_before: str) -> Match | None:
        for template in self._possible:
            if not self._is_worth_trying(template, start, end):
                continue
            kind = kind_of(template.reflex.tool, template.reflex.arguments)
            if template.is_short_form and kind != kind_before:
                continue
            if found := self._readings(template, start, end):
                return min(found, key=lambda each: each[0])[1]  # with the least free text
        return None

    def _is_worth_trying(self, template: Template, start: int, end: int) -> bool:
        part = self._said[start:end]
        if not template.may_fit(part):
            return False
        if template.has_free_text:  # which runs to the end of the request, or to a join
            return end == len(self._said) or phrases("bare_joins").length_at(self._said, end) > 0
        values = (value for slot in template.slots for value in self._values(slot))
        return template.words.union(*map(str.split, values)).issuperset(part)

    def _readings(self, template: Template, start: int, end: int) -> list[tuple[int, Match]]:
        lists = {name: self._list(name) for name in template.slots}
        intents = hassil.Intents(
            LANGUAGE, {"": hassil.intents.Intent("", [template.data])}, lists, self._templates.rules
        )
        results = hassil.recognize_all(" ".join(self._said[start:end]), intents)
        found = (self._match(template.reflex, each.entities_list, start) for each in results)
        return [each for each in found if each]

    def _list(self, slot: str) -> hassil.SlotList:
        if slot in FREE_TEXT:
            return hassil.WildcardSlotList(slot)
        return hassil.TextSlotList.from_strings(self._values(slot), allow_template=False)

    def _values(self, slot: str) -> list[str]:
        """The parts of this request that are of that type."""
        if slot not in self._found:
            said, sizes = self._said, range(min(len(self._said), MOST_WORDS_A_VALUE), 0, -1)
            runs = (said[at : at + size] for size in sizes for at in range(len(said) - size + 1))
            parts = dict.fromkeys(map(" ".join, runs))
            self._found[slot] = [part for part in parts if self._slots[slot](part) is not None]
        return self._found[slot]

    def _match(
        self, reflex: Reflex, entities: Sequence[Any], start: int
    ) -> tuple[int, Match] | None:
        arguments, given, free_words = dict(reflex.arguments), dict[str, str](), 0
        for entity in entities:
            slot, _, name = entity.name.partition("/")
            name, said = name or SETS.get(slot, slot), entity.text.strip()
            if name in given:  # as in "tomorrow ... at nine"
                said = f"{given[name]} {said}"
            if (value := self._slots[slot](said)) is None:
                return None
            given[name] = said
            free_words += len(said.split()) * (slot in FREE_TEXT)
            if slot in AS_SAID:
                value = self._as_said(said.split(), start)
            if slot == "angle":
                axes = arguments.keys() & phrases("angle_names").all
                arguments |= {axis: angle_in(said.split(), arguments[axis]) for axis in axes}
            elif slot != "any":
                arguments[name] = value
        return free_words, Match(reflex, arguments)

    def _as_said(self, part: list[str], start: int) -> str:
        """With its capitals, punctuation and number words."""
        starts = range(start, len(self._said))
        first = next((n for n in starts if self._said[n : n + len(part)] == part), None)
        if first is None:
            return " ".join(part)
        return as_said(self._text, self._words, first, first + len(part))
