"""Reads a skill's values out of free wording, by the types in its schema. It makes none up."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hey_reachy.language.amounts import Amount, amounts_in
from hey_reachy.language.locale import Phrases, phrases, table
from hey_reachy.language.moments import moment_length
from hey_reachy.language.periods import time_words_in
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.language.wording import content_words, number_of, plain_words, stem, stems
from hey_reachy.skills.plan import Arguments, Wording
from hey_reachy.skills.schema import Parameter
from hey_reachy.skills.skill import Skill
from hey_reachy.understanding.slots import Slots

SAME_WORD = 0.68  # in likeness: "kitty" is a cat, and "dog" is not
SAME_DEED = 0.45
MOST_WORDS_A_VALUE = 10
LEAST_SHARE_SAID = 0.7  # of the words of a value that the model gives


@dataclass(frozen=True)
class ValueReader:
    encoder: SentenceEncoder
    slots: Slots

    def read(self, skill: Skill, wording: Wording) -> tuple[Arguments, tuple[str, ...]]:
        """The values that code finds, and the names of those that the model should look for."""
        arguments = dict(wording.known)
        for attempt in wording.attempts[bool(wording.known) :]:
            arguments |= self._found(skill, plain_words(attempt), arguments)
        around = self._found(skill, plain_words(wording.setting), arguments)
        arguments = {k: v for k, v in around.items() if skill.parameters[k].is_required} | arguments
        lacks = any(p.is_required and name not in arguments for name, p in skill.parameters.items())
        if not self.unexplained(skill, words_for_model(wording, lacks), arguments):
            return arguments, ()
        return arguments, tuple(
            name
            for name, each in skill.parameters.items()
            if is_free_text(each) and (name not in arguments or wording.corrections)
        )

    def of_answer(self, skill: Skill, asked: Parameter, answer: str) -> Arguments:
        words = plain_words(answer)
        return self._found(skill, words, {}) | (_numbers([asked], words) if asked.is_number else {})

    def unexplained(self, skill: Skill, text: str, arguments: Arguments) -> frozenset[str]:
        """The words that are neither the request's frame, nor the tool's own, nor a value."""
        frames = ("politeness", "asking", "wishing", "wondering", "correcting", "vague", "units")
        words = phrases(*frames, "time_words", "times").removed_from(plain_words(text))
        words = words[phrases("verbs", "reading_verbs").length_at(words) :]
        values = " ".join(str(each) for each in (*arguments.values(), *skill.parameters))
        return stems(words) - content_words(
            f"{skill.spoken_name} {skill.summary.partition(',')[0]} {values}"
        )

    def names_its_object(self, skill: Skill, text: str) -> bool:
        """False for "feed the fish" and `feed_cat`, which share only a verb."""
        others = {
            word for word in self.unexplained(skill, text, {}) if len(word) > 2 and word.isalpha()
        }
        if not others or named_values(skill, plain_words(text)):
            return True
        frames = phrases("asking", "wishing", "politeness", "vague", "small_words", "light_verbs")
        said, own = (
            frames.removed_from(plain_words(text)),
            frames.removed_from(plain_words(skill.about)),
        )
        deed = (
            plain_words(skill.spoken_name)[:1]
            if phrases("verbs").opens(plain_words(skill.spoken_name))
            else []
        )
        return self._share_a_word(
            [w for w in said if w not in deed], [w for w in own if w not in deed], SAME_WORD
        )

    def names_its_deed(self, skill: Skill, words: list[str]) -> bool:
        """False for "mow the lawn" and `water_lawn`, which share only an object."""
        if not phrases("verbs").opens(words) or phrases("light_verbs").opens(words):
            return True
        own = phrases("small_words").removed_from(plain_words(skill.about))
        return self._share_a_word(words[:1], own, SAME_DEED)

    def _share_a_word(self, said: list[str], own: list[str], likeness: float) -> bool:
        if with_synonyms(stems(said)) & stems(own):
            return True
        return any(max(self.encoder.likeness(word, own), default=0) >= likeness for word in said)

    def checked(self, skill: Skill, words: str, given: Mapping[str, Any]) -> Arguments:
        """Of the values that a model gave, those that the user really said."""
        kept = {}
        for name, value in given.items():
            if not (parameter := skill.parameters.get(name)) or value in (None, "", []):
                continue
            items = value if isinstance(value, list) else [value]
            items = [each for each in items if self._was_said(skill, parameter, str(each), words)]
            if items:
                kept[name] = items if parameter.is_list else items[0]
        return kept

    def _was_said(self, skill: Skill, parameter: Parameter, value: str, words: str) -> bool:
        """It must also be more than the tool's own words, as "shopping list" is not."""
        told, least = content_words(value), LEAST_SHARE_SAID if parameter.is_required else 1
        is_said = len(told & content_words(words)) >= least * len(told)
        return is_said and not told.isdisjoint(self.unexplained(skill, words, {}))

    def _found(self, skill: Skill, words: list[str], known: Arguments) -> Arguments:
        found = _numbers(
            [each for each in skill.parameters.values() if each.is_number and not each.choices],
            words,
        )
        for name, each in skill.parameters.items():
            value = None
            if each.choices:
                value = _choice(each, words, skill) or self._alike_choice(each, words, skill)
                value = _other_choice(each, words, known) if value is None else value
                value = [value] if each.is_list and value is not None else value
            elif each.kind == "boolean":
                value = _flag(each, words, known)
            elif each.slot:
                value = self._typed(each, words, known)
            elif _is_time(each):
                value = time_words_in(words)
            if value is not None:
                found[name] = value
        return found

    def _typed(self, parameter: Parameter, words: list[str], known: Arguments) -> Any:
        """The longest part of that type. A bare number amends the one in the value so far."""
        earlier, numbers = plain_words(str(known.get(parameter.name, ""))), amounts_in(words)
        places = [at for at, word in enumerate(earlier) if number_of(word) is not None]
        if len(places) == len(numbers) == 1 and not numbers[0].unit:
            words = [*earlier[: places[0]], str(numbers[0].value), *earlier[places[0] + 1 :]]
        parts = [part for part in _parts(words) if number_of(part) is None]
        readers = [self.slots[name] for name in parameter.slot.split()]
        return next((value for part in parts for read in readers if (value := read(part))), None)

    def _alike_choice(self, parameter: Parameter, words: list[str], skill: Skill) -> Any:
        if not parameter.is_required:
            return None
        others = [
            word for word in words if stem(word) in self.unexplained(skill, " ".join(words), {})
        ]
        names = [str(each) for each in parameter.choices]
        scored = [
            (s, n) for word in others for n, s in enumerate(self.encoder.likeness(word, names))
        ]
        likeness, index = max(scored, default=(0.0, 0))
        return parameter.choices[index] if likeness >= SAME_WORD else None


def with_synonyms(stemmed: frozenset[str]) -> frozenset[str]:
    groups = (stems(Phrases(each).all) for each in table("words")["same_things"])
    return stemmed.union(*(group for group in groups if group & stemmed))


def words_for_model(wording: Wording, with_setting: bool = True) -> str:
    if wording.known and wording.corrections:
        return wording.corrections[-1]
    text = wording.setting if with_setting and wording.setting else wording.text
    return ", ".join([text, *(each for each in wording.corrections if each not in text)])


def named_values(skill: Skill, words: list[str]) -> list[str]:
    """Its parameters whose choice or unit the words name."""
    return [
        name
        for name, each in skill.parameters.items()
        if (each.choices and _choice(each, words, skill, exactly=True) is not None)
        or (each.is_number and any(_has_unit(each, amount) for amount in amounts_in(words)))
    ]


def _is_time(parameter: Parameter) -> bool:
    return parameter.kind == "string" and phrases("time_names").found_in(
        parameter.spoken_name.split()
    )


def is_free_text(parameter: Parameter) -> bool:
    is_read_by_code = (
        parameter.choices or parameter.slot or parameter.is_number or _is_time(parameter)
    )
    return not is_read_by_code and parameter.kind != "boolean"


def _parts(words: Sequence[str]) -> Iterator[str]:
    for size in range(min(len(words), MOST_WORDS_A_VALUE), 0, -1):
        yield from (" ".join(words[at : at + size]) for at in range(len(words) - size + 1))


def _choice(parameter: Parameter, words: list[str], skill: Skill, *, exactly: bool = False) -> Any:
    """The one that is named most fully. Of two, the later: "half open" is half."""
    said = [stem(word) for word in words]
    denied = {
        after for word, after in zip(words, said[1:], strict=False) if word in phrases("without")
    }
    groups = [{*map(stem, Phrases(each).all)} for each in table("words")["same_choices"]]
    best: list[tuple[float, bool, int, Any]] = []
    for choice in parameter.choices:
        own = [stem(word) for word in plain_words(str(choice).replace("_", " "))]
        alike = set().union(*(group for group in groups if own and set(own) <= group))
        for at in range(len(said)):
            is_exact = bool(own) and said[at : at + len(own)] == own
            is_joined = "".join(own) in ("".join(said[at : at + 2]), said[at])
            if (is_exact or is_joined or (said[at] in alike and not exactly)) and said[
                at
            ] not in denied:
                is_own_name = set(own) <= content_words(skill.spoken_name)
                best.append(
                    (len(own) * (is_exact or is_joined) - is_own_name / 2, at > 0, -at, choice)
                )
    return max(best, key=lambda each: each[:3])[3] if best else None


def _other_choice(parameter: Parameter, words: list[str], known: Arguments) -> Any:
    others = [each for each in parameter.choices if each != known.get(parameter.name)]
    return others[0] if len(others) == 1 and phrases("the_other").found_in(words) else None


def _flag(parameter: Parameter, words: list[str], known: Arguments) -> bool | None:
    if parameter.name in known and phrases("the_other").found_in(words):
        return not known[parameter.name]
    own, said = content_words(parameter.name) - {"on"}, [stem(word) for word in words]
    is_switch = parameter.spoken_name in phrases("switch_names")
    if not is_switch:
        for at, word in enumerate(said):
            if word in own:
                is_off = phrases("without", "off").found_in(words[max(0, at - 2) : at + 2])
                return not is_off
            if any(
                word == f"{prefix}{each}"
                for prefix in phrases("undoing_prefixes").all
                for each in own
            ):
                return False
        if not parameter.is_required:
            return None
    # "On" is often a preposition, so it counts least.
    return False if phrases("off").found_in(words) else phrases("on").found_in(words) or None


def _unit_words(parameter: Parameter) -> set[str]:
    own = {*map(stem, parameter.words)}
    groups = ({*map(stem, Phrases(each).all)} for each in table("words")["same_units"])
    return own.union(*(group for group in groups if group & own))


def _has_unit(parameter: Parameter, amount: Amount) -> bool:
    return amount.unit not in phrases("small_words") and stem(amount.unit) in _unit_words(parameter)


def _numbers(parameters: list[Parameter], words: list[str]) -> Arguments:
    """Each goes to the parameter that the word beside it names. The rest go in order."""
    found: Arguments = {}
    amounts, unit_seconds = amounts_in(words), table("words")["unit_seconds"]
    for each in parameters:
        unit = next(
            (unit_seconds[s] for w in each.words if (s := w.removesuffix("s")) in unit_seconds), 0
        )
        if unit and (seconds := next(filter(None, map(moment_length, _parts(words))), None)):
            found[each.name] = seconds / unit
            amounts = [a for a in amounts if a.unit.removesuffix("s") not in unit_seconds]
    own_names = (
        lambda p, a: stem(a.unit) in content_words(p.name),
        lambda p, a: stem(a.before) in content_words(p.name),
        _has_unit,
        lambda p, a: not (a.unit in phrases("units") and _names_another_unit(p, a)),
    )
    for fits in own_names:
        for each in sorted(parameters, key=lambda p: not p.is_required):
            if each.name not in found and (
                amount := next((a for a in amounts if fits(each, a)), None)
            ):
                found[each.name] = amount.value
                amounts.remove(amount)
    for each in parameters:
        if each.name not in found and phrases("percent_names").found_in(each.words):
            levels = (
                level for name, level in table("words")["percentages"].items() if name in words
            )
            found |= dict(zip([each.name], levels, strict=False))
    kinds = {each.name: each.kind for each in parameters}
    return {
        name: int(value) if value == int(value) else value
        for name, value in found.items()
        if kinds[name] == "number" or value == int(value)
    }


def _names_another_unit(parameter: Parameter, amount: Amount) -> bool:
    is_a_length = amount.unit.removesuffix("s") in table("words")["unit_seconds"]
    return is_a_length or phrases("units", "counts").found_in(parameter.words)
