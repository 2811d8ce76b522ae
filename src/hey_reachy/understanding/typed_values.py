"""Finds a choice, a flag or a number for a parameter, among plain words."""

from collections.abc import Iterator, Sequence
from typing import Any

from hey_reachy.language.amounts import Amount, amounts_in
from hey_reachy.language.lengths import length_in
from hey_reachy.language.locale import Phrases, phrases, table
from hey_reachy.language.wording import content_words, number_of, plain_words, stem
from hey_reachy.skills.plan import Arguments
from hey_reachy.skills.schema import Parameter
from hey_reachy.skills.skill import Skill

MOST_WORDS_A_VALUE = 14


def runs_of(words: Sequence[str]) -> Iterator[str]:
    for size in range(min(len(words), MOST_WORDS_A_VALUE), 0, -1):
        yield from (" ".join(words[at : at + size]) for at in range(len(words) - size + 1))


def choice_in(
    parameter: Parameter, words: list[str], skill: Skill, *, exactly: bool = False
) -> Any:
    """The one that is named most fully. Of two, the first that is not the verb."""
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


def other_choice(parameter: Parameter, words: list[str], known: Arguments) -> Any:
    others = [each for each in parameter.choices if each != known.get(parameter.name)]
    return others[0] if len(others) == 1 and phrases("the_other").found_in(words) else None


def flag_in(parameter: Parameter, words: list[str], known: Arguments) -> bool | None:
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


def numbers_fit(skill: Skill, words: list[str]) -> bool:
    """ "Two degrees warmer" sets nothing to 2, and "70 Fahrenheit" nothing to 70 Celsius."""
    own = plain_words(skill.own_words)
    scale, own_scales = phrases("scales").all & {*words}, phrases("scales").all & {*own}
    if scale and not scale <= (own_scales or phrases("usual_scale").all):
        return False
    places = [at for at, word in enumerate(words) if number_of(word) is not None]
    is_relative = any(
        words[at - 1] in phrases("by")
        or phrases("relative").found_in(
            [w for w in words[at + 1 : at + 3] if w not in phrases("by")]
        )
        for at in places
    )
    return not is_relative or phrases("relative_names").found_in(own)


def _unit_words(parameter: Parameter) -> set[str]:
    own = {*map(stem, parameter.words)}
    groups = ({*map(stem, Phrases(each).all)} for each in table("words")["same_units"])
    return own.union(*(group for group in groups if group & own))


def has_unit(parameter: Parameter, amount: Amount) -> bool:
    return amount.unit not in phrases("small_words") and stem(amount.unit) in _unit_words(parameter)


def numbers_in(parameters: list[Parameter], words: list[str]) -> Arguments:
    """Each goes to the parameter that the word beside it names. The rest go in order."""
    found: Arguments = {}
    amounts, unit_seconds = amounts_in(words), table("words")["unit_seconds"]
    for each in parameters:
        unit = next(
            (unit_seconds[s] for w in each.words if (s := w.removesuffix("s")) in unit_seconds), 0
        )
        if unit and (seconds := next(filter(None, map(length_in, runs_of(words))), None)):
            found[each.name] = seconds / unit
            amounts = [a for a in amounts if a.unit.removesuffix("s") not in unit_seconds]
    own_names = (
        lambda p, a: stem(a.unit) in content_words(p.name),
        lambda p, a: stem(a.before) in content_words(p.name),
        has_unit,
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
