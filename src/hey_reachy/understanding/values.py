"""Reads a skill's values out of free wording, by the types in its schema. It makes none up."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hey_reachy.language.amounts import amounts_in
from hey_reachy.language.locale import Phrases, phrases, table
from hey_reachy.language.periods import time_words_in
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.language.wording import content_words, plain_words, stem, stems
from hey_reachy.skills.plan import Arguments, Wording
from hey_reachy.skills.schema import Parameter
from hey_reachy.skills.skill import Skill
from hey_reachy.understanding.typed_values import (
    choice_in,
    flag_in,
    has_unit,
    numbers_fit,
    numbers_in,
    other_choice,
)

SAME_WORD = 0.68  # in likeness: "kitty" is a cat, and "dog" is not
SAME_DEED = 0.45
LEAST_SHARE_SAID = 0.7  # of the words of a value that the model gives


@dataclass(frozen=True)
class ValueReader:
    encoder: SentenceEncoder

    def read(self, skill: Skill, wording: Wording) -> tuple[Arguments, tuple[str, ...]]:
        """The values that code finds, and the names of those that the model should look for."""
        arguments = dict(wording.known)
        for attempt in wording.attempts[bool(wording.known) :]:
            arguments |= self._found(skill, plain_words(attempt), arguments)
        around = self._found(skill, plain_words(wording.context), arguments)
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
        return self._found(skill, words, {}) | (
            numbers_in([asked], words) if asked.is_number else {}
        )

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
            frames.removed_from(plain_words(skill.own_words)),
        )
        deed = (
            plain_words(skill.spoken_name)[:1]
            if phrases("verbs").opens(plain_words(skill.spoken_name))
            else []
        )
        if phrases("verbs").opens(said) and stem(said[0]) not in content_words(skill.spoken_name):
            said = said[1:]  # "preheat the oven" names no heating
        return self._share_a_word(
            [w for w in said if w not in deed], [w for w in own if w not in deed], SAME_WORD
        )

    def names_its_deed(self, skill: Skill, words: list[str]) -> bool:
        """Of an order. False for "mow the lawn" and `water_lawn`, which share only an object."""
        if phrases("light_verbs", "determiners").opens(words) or stems(words[:1]) <= content_words(
            skill.about
        ):
            return True
        own = [*plain_words(skill.spoken_name)[:1], *plain_words(skill.summary)[:1]]
        return bool(
            with_synonyms(stems(words[:1])) & content_words(skill.own_words)
        ) or self._share_a_word(words[:1], own, SAME_DEED)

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
        numeric = [
            each for each in skill.parameters.values() if each.is_number and not each.choices
        ]
        found = numbers_in(numeric, words) if numbers_fit(skill, words) else {}
        for name, each in skill.parameters.items():
            value = None
            if each.choices:
                value = choice_in(each, words, skill) or self._alike_choice(each, words, skill)
                value = other_choice(each, words, known) if value is None else value
                value = [value] if each.is_list and value is not None else value
            elif each.kind == "boolean":
                value = flag_in(each, words, known)
            elif is_time(each):
                value = time_words_in(words)
            if value is not None:
                found[name] = value
        return found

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


def words_for_model(wording: Wording, with_context: bool = True) -> str:
    if wording.known and wording.corrections:
        return wording.corrections[-1]
    text = wording.context if with_context and wording.context else wording.text
    return ", ".join([text, *(each for each in wording.corrections if each not in text)])


def named_values(skill: Skill, words: list[str]) -> list[str]:
    """Its parameters whose choice or unit the words name."""
    return [
        name
        for name, each in skill.parameters.items()
        if (each.choices and choice_in(each, words, skill, exactly=True) is not None)
        or (each.is_number and any(has_unit(each, amount) for amount in amounts_in(words)))
    ]


def is_time(parameter: Parameter) -> bool:
    return parameter.kind == "string" and phrases("time_names").found_in(
        parameter.spoken_name.split()
    )


def is_free_text(parameter: Parameter) -> bool:
    is_read_by_code = parameter.choices or parameter.is_number or is_time(parameter)
    return not is_read_by_code and parameter.kind != "boolean"


def unused_number(skill: Skill, text: str, arguments: Arguments) -> Parameter | None:
    """An optional value that a number in the words was meant for, and did not fit."""
    empty = [e for e in skill.parameters.values() if e.is_number and e.name not in arguments]
    has_text = any(map(is_free_text, skill.parameters.values()))
    has_one = any(e.is_number and e.name in arguments for e in skill.parameters.values())
    return (
        empty[0] if empty and amounts_in(plain_words(text)) and not (has_text or has_one) else None
    )
