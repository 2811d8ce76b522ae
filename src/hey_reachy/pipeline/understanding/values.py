"""Binds a clause's values to a tool's parameters, by their types. It makes none up."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from hey_reachy.skills.plan import Arguments
from hey_reachy.skills.schema import Parameter
from hey_reachy.skills.skill import Skill
from hey_reachy.skills.wording import Wording
from hey_reachy.words.amounts import amounts_in
from hey_reachy.words.lengths import length_in
from hey_reachy.words.locale import Phrases, phrases, table
from hey_reachy.words.reader import EXTRA, RETRACTED, Value
from hey_reachy.words.sentence_encoder import SentenceEncoder
from hey_reachy.words.wording import content_words, number_of, plain_words, stem

SAME_CHOICE, CLEARLY_NEARER = 0.6, 0.1  # in likeness
SURELY_UNPLACED = 0.8
ROLES_BY_KIND = {"string": ("name", "place", "text"), "integer": ("amount",), "number": ("amount",)}
BINDING_ROLES = ("time", "condition", EXTRA)
"""An order is another order without these."""


def taken_by(skill: Skill, wording: Wording) -> Arguments:
    """For a built-in skill that declares the role of each parameter."""
    found: Arguments = {}
    for name, role in skill.workings.takes.items():
        parameter = skill.parameters[name]
        if role == "way":
            way = wording.way(*parameter.choices or ("on", "off"))
            found[name] = way if parameter.choices else way == "on"
        elif said := wording.passage(role, answers=name):
            found[name] = number_for(parameter, said) if parameter.is_number else said
            if found[name] is None:
                wording.unused.append(Value(EXTRA, said, range(0)))
    return wording.known | {name: each for name, each in found.items() if each is not None}


@dataclass
class ValueBinder:
    """For one clause and an added tool."""

    encoder: SentenceEncoder
    skill: Skill
    wording: Wording
    _found: Arguments = field(default_factory=dict)
    _used: set[int] = field(default_factory=set)
    """The places of the words that are accounted for."""
    _left: list[Value] = field(default_factory=list)

    def bound(self, values: tuple[Value, ...]) -> Arguments:
        """`values` have the parameters' names as their roles. Those that fit none stay unused."""
        skill, wording, found = self.skill, self.wording, self._found
        words, values = plain_words(wording.text), _joined(values, wording)
        retracted = (each for each in (*values, *wording.unused) if each.role == RETRACTED)
        self._used = {place for each in retracted for place in each.places}
        self._take_choices(words, values)
        for value in filter(self._is_free, values):
            self._take_by_name(value, words[value.places.stop :][:1])
        for value in filter(self._is_free, wording.unused):
            self._take_by_role(value, words[value.places.stop :][:1])
        left = [replace(each, role=EXTRA) for each in filter(self._is_free, self._left)]
        self._used.update(place for each in self._left for place in each.places)
        wording.unused = left + [e for e in wording.unused if _matters(e) and self._is_free(e)]
        asked = skill.parameters.get(wording.asked_for)
        if asked and not found and (typed := self._typed(asked, wording.take_all())) is not None:
            self._put(asked, typed, ())
        return wording.known | _switched(skill, wording, found) | found

    def _is_free(self, value: Value) -> bool:
        return self._used.isdisjoint(value.places)

    def _take_choices(self, words: list[str], values: tuple[Value, ...]) -> None:
        for parameter, choice, places in _choices_named(self.skill, words, values):
            if not self._used.isdisjoint(places):
                continue
            if parameter.is_list or parameter.name not in self._found:
                self._put(parameter, choice, places)
            elif choice not in self._found.values() and choice != words[0]:
                self._left.append(Value(EXTRA, " ".join(words[places.start : places.stop]), places))

    def _take_by_name(self, value: Value, next_word: list[str]) -> None:
        skill, unused, found = self.skill, self.wording.unused, self._found
        own_words = skill.spoken_name if value.role != EXTRA else skill.about
        is_a_time = any(e.role == "time" and e.places.start in value.places for e in unused)
        if content_words(value.text) <= content_words(own_words) and not is_a_time:
            return  # the "blinds" of "close the blinds" are no value
        own = skill.parameters.get(value.role) or skill.parameters.get(self.wording.asked_for)
        after = phrases("relative").all & {*next_word}  # "ten grams more"
        said = " ".join([value.text, *after]) if own and own.is_number else value.text
        typed = self._typed(own, said) if own else None
        if own and typed is not None and (own.is_list or own.name not in found):
            self._put(own, typed, value.places)
        elif own and (own.kind == "boolean" or (own.is_required and own.name not in found)):
            self._used.update(value.places if own.is_number else ())  # it is asked for
        elif own or is_a_time or value.certainty >= SURELY_UNPLACED:
            self._left.append(value)

    def _take_by_role(self, value: Value, next_word: list[str]) -> None:
        """Where the comparison has missed a value, its role may still tell its only place."""
        own_words = content_words(f"{self.skill.spoken_name} {self.skill.summary}")
        if phrases("relative").found_in(next_word) or content_words(value.text) <= own_words:
            return
        lacking = [
            each
            for each in self.skill.parameters.values()
            if each.is_required and each.name not in self._found | self.wording.known
            if value.role in ROLES_BY_KIND.get(each.kind, ())
        ]
        if len(lacking) == 1 and (typed := self._typed(lacking[0], value.text)) is not None:
            self._put(lacking[0], typed, value.places)

    def _put(self, parameter: Parameter, value: Any, places: Iterable[int]) -> None:
        if parameter.is_list:
            is_prose = isinstance(value, str) and not parameter.choices
            items = re.split(r",? and |, ", value) if is_prose else [value]
            value = [*self._found.get(parameter.name, ()), *items]
        self._found[parameter.name] = value
        self._used.update(places)

    def _typed(self, parameter: Parameter, said: str) -> Any:
        if parameter.choices:
            names = [str(each) for each in parameter.choices]
            likeness = self.encoder.likeness(said, names)
            best, second = [*sorted(likeness, reverse=True), 0][:2]
            is_clear = best >= SAME_CHOICE and best - second >= CLEARLY_NEARER
            is_a_figure = any(map(str.isdigit, "".join(plain_words(said))))  # 16 is not near 12
            is_its_opposite = any(f"un{stem(each)}" in said.lower() for each in names)
            is_taken = is_clear and not (is_a_figure or is_its_opposite)
            return parameter.choices[likeness.index(best)] if is_taken else None
        if parameter.kind == "boolean":
            is_a_switch = parameter.spoken_name in phrases("switch_names")
            return None if is_a_switch else not phrases("without").found_in(plain_words(said))
        is_a_number = parameter.kind in ("integer", "number")
        return number_for(parameter, said) if is_a_number else said.rstrip(".?!")


def _matters(value: Value) -> bool:
    """Whether the speaker must be told that no parameter took it."""
    is_sure = value.role == "amount" and value.certainty >= SURELY_UNPLACED
    is_a_figure = is_sure and any(map(str.isdigit, plain_words(value.text)))
    return is_a_figure or value.role in BINDING_ROLES


def _joined(values: tuple[Value, ...], wording: Wording) -> tuple[Value, ...]:
    """Unplaced words straight after a value belong to it, as in "Classic FM", but for a time."""
    apart = {at for each in wording.unused if each.role in BINDING_ROLES for at in each.places}
    joined: list[Value] = []
    for value in values:
        last = joined[-1] if joined else None
        goes_on = last and last.places.stop == value.places.start and last.role != RETRACTED
        may_join = last and (last.role == EXTRA or apart.isdisjoint(value.places))
        if last and goes_on and may_join and value.role == EXTRA:
            places = range(last.places.start, value.places.stop)
            joined[-1] = replace(last, text=f"{last.text} {value.text}", places=places)
        else:
            joined.append(value)
    return tuple(joined)


def number_for(parameter: Parameter, said: str) -> float | None:
    """None where it is in another unit, or is a step for a value that is a level."""
    words, own = plain_words(said), [*map(stem, parameter.words)]
    is_a_step = phrases("relative").found_in(words)
    if is_a_step and not phrases("relative_names").found_in(parameter.words):
        return None
    sizes = [{stem(u): size for u, size in each.items()} for each in table("words")["sizes"]]
    scale = next((each for word in own for each in sizes if word in each), {})
    unit = next((scale[word] for word in own if word in scale), 1)
    amounts, number = amounts_in(words), None
    bare = " ".join(phrases("time_openers").after_leading(words))
    if "minut" in scale and (seconds := length_in(bare)):
        number = seconds / unit
    elif not amounts:
        levels = table("words")["percentages"]
        is_a_level = phrases("percent_names").found_in(parameter.words)
        number = next((levels[word] for word in words if word in levels and is_a_level), None)
    elif stem(amounts[0].unit) in scale:
        # The second number of "two pounds fifty" is in the smallest unit.
        parts = (e.value * scale.get(stem(e.unit), min(scale.values())) for e in amounts)
        number = round(sum(parts) / unit, 6)
    elif not (amounts[1:] or _is_foreign(words, own, sizes)):
        is_unknown_unit = scale and not is_a_step and content_words(amounts[0].unit) - {*own}
        number = None if is_unknown_unit else amounts[0].value  # two cups are not two grams
    if number is None or number != int(number):
        return number if parameter.kind == "number" else None
    return int(number)


def _is_foreign(words: list[str], own: list[str], sizes: list[dict[str, float]]) -> bool:
    """Whether they name a unit that the parameter does not."""
    scales = phrases("scales").all
    if named := {*map(stem, scales & {*words})}:
        return not named <= ({*own} & {*map(stem, scales)} or {*map(stem, ["celsius"])})
    return any(stem(word) in each for word in words for each in sizes)


def _choices_named(
    skill: Skill, words: list[str], values: tuple[Value, ...]
) -> Iterator[tuple[Parameter, Any, range]]:
    """The longest first. Words that the reader gave to another parameter are not for this one."""
    said, roles = _stems(words), {at: e.role for e in values for at in e.places}
    found = []
    for parameter in skill.parameters.values():
        for choice in parameter.choices:
            own = _stems(plain_words(str(choice).replace("_", " ")))
            for at in range(len(said)):
                places = range(at, at + len(own))
                if not own or said[at : places.stop] != own:
                    continue
                given = {roles.get(each, "") for each in places}
                is_denied = phrases("without").found_in(words[max(0, at - 1) : at])
                is_anothers = not own[1:] and any(
                    each in skill.parameters and not skill.parameters[each].choices
                    for each in given
                )
                if not (is_denied or is_anothers):
                    found.append((len(own), parameter.name in given, parameter, choice, places))
    return (each[2:] for each in sorted(found, key=lambda each: each[:2], reverse=True))


def _stems(words: list[str]) -> list[str]:
    """So "oz" is "ounces"."""
    same = {w: key for key, each in table("words")["same_units"].items() for w in Phrases(each).all}
    return [word if number_of(word) else stem(same.get(word, word)) for word in words]


def _switched(skill: Skill, wording: Wording, found: Arguments) -> Arguments:
    """A switch's value is the clause's way. "The other one" is the choice that was not taken."""
    for name, each in skill.parameters.items():
        choices = (True, False) if each.kind == "boolean" else each.choices
        others = [choice for choice in choices if choice != wording.known.get(name)]
        if wording.clause.way == "opposite" and name in wording.known and len(others) == 1:
            wording.unused = []
            return {name: others[0]}
        is_the_switch = each.is_required or each.spoken_name in phrases("switch_names")
        is_open = name not in found and not (name in wording.known and found)
        if each.kind == "boolean" and is_the_switch and is_open:
            return {name: wording.way("on", "off") == "on"}
    return {}
