"""Splits a sentence about the home into what to do or ask, the words for a device, and a value."""

import difflib
from dataclasses import dataclass, field
from functools import cache

from hey_reachy.features.home.layout import Layout
from hey_reachy.features.home.terms import (
    Terms,
    key_at,
    listed_as,
    singular,
    terms_of,
    without_articles,
    words_for,
)
from hey_reachy.language.locale import phrases, skill_table
from hey_reachy.language.wording import number_of, plain_words

SAME_SPELLING = 0.85
FEWEST_LETTERS_TO_VARY = 5


@dataclass
class Parsed:
    verbs: list[str] = field(default_factory=list)
    """Actions in an order, and states in a question."""
    target: list[str] = field(default_factory=list)
    value: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """Those that stand where a name would are in `target` too."""
    is_misnamed: bool = False

    @property
    def verb(self) -> str:
        """Empty unless they come to just one, as "shut" and "off" do."""
        verbs = sorted(set(self.verbs))
        return (
            verbs[0]
            if len(verbs) == 1
            else str(skill_table("home")["together"].get(" ".join(verbs), ""))
        )


@cache
def kind_terms() -> frozenset[str]:
    return frozenset(t for key in skill_table("home")["kinds"] for t in listed_as("kinds", key).all)


def order_in(text: str, layout: Layout) -> Parsed:
    parsed = _parsed(text, layout, "actions", keeps_names=True)
    if not (parsed.verbs or parsed.value):  # a scene may be called "Lights On"
        parsed = _parsed(text, layout, "actions", keeps_names=False)
    if parsed.value and set(parsed.verbs) <= words_for("may_take_a_value").all:
        is_relative = parsed.value[0] in words_for("by") or (
            {*parsed.verbs} & {"up", "down"} and parsed.value[0] not in words_for("to")
        )
        parsed.verbs = parsed.verbs if is_relative else ["set"]
    elif (
        not parsed.verbs
        and parsed.target[:1]
        and parsed.target[0] in words_for("both_verb_and_kind")
    ):
        parsed.verbs = ["start"] * bool(parsed.target[1:])  # "vacuum the hall"
    elif parsed.value:
        parsed.unknown += parsed.value
    parsed.value = words_for("before_a_value").after_leading(parsed.value)
    return parsed


def question_in(text: str, layout: Layout) -> Parsed:
    return _parsed(text, layout, "states", keeps_names=True)


def _parsed(text: str, layout: Layout, table: str, *, keeps_names: bool) -> Parsed:
    terms, parsed, index = _respelled(layout.terms_of(text), layout), Parsed(), 0
    plurals = {
        terms_of(word)[-1]: word
        for word in plain_words(text)
        if singular(word) != word.removesuffix("'s")
    }
    own_fillers = "in_an_order" if table == "actions" else "in_a_question"
    fillers = [words_for(key) for key in (own_fillers, "small", "also_a_preposition")]
    while index < len(terms):
        term, (key, length) = terms[index], key_at(table, terms, index)
        before, after = (
            without_articles(terms[:index])[-1:],
            without_articles(terms[index + 1 :])[:1],
        )
        is_a_name = keeps_names and not layout.pairs.isdisjoint([(*before, term), (term, *after)])
        skipped = max(each.length_at(terms, index) for each in fillers)
        if is_a_name and not (index == 0 and length):
            parsed.target, length = [*parsed.target, plurals.get(term, term)], 1
        elif table == "actions" and (valued := _value_length(terms, index)):
            parsed.unknown += parsed.value  # two values, which it cannot both set
            parsed.value, length = list(terms[index : index + valued]), valued
        elif length >= max(1, skipped) and not _is_no_verb(terms, index, parsed, table):
            verb, *kind = key.split()
            parsed.verbs.append(verb)
            parsed.target += kind
            if table == "actions" and "and" in parsed.target[-2:] and parsed.verbs[1:]:
                parsed.unknown.append(term)  # a second order
        elif scope := words_for("scope").length_at(terms, index):
            parsed.target, length = [*parsed.target, *terms[index : index + scope]], scope
        elif skipped and not (term in kind_terms() and _follows_a_verb(parsed, index)):
            length = skipped
        else:
            is_known, length = term in layout.terms or term in kind_terms(), 1
            is_misnamed = not is_known and _stands_as_a_name(terms, index, layout)
            parsed.target += [plurals.get(term, term)] * (is_known or is_misnamed)
            parsed.unknown += [term] * (not is_known)
            parsed.is_misnamed |= is_misnamed
        index += length
    return parsed


def _follows_a_verb(parsed: Parsed, index: int) -> bool:
    """Then "switch" is the thing on the wall."""
    return index > 0 and bool(parsed.verbs or parsed.target)


def _is_no_verb(terms: Terms, index: int, parsed: Parsed, table: str) -> bool:
    """As "on" is in "off on the first floor", and "lock" in "unlock the hall lock"."""
    term, before, after = terms[index], terms[max(0, index - 1) : index], terms[index + 1 :]
    if term in kind_terms():
        return table == "states" or bool(parsed.verbs or words_for("articles").opens(before))
    if term not in words_for("also_a_preposition") or not after or after[0] == "and":
        return False
    others = (
        key_at(table, terms, at)[1] or _value_length(terms, at)
        for at in range(len(terms))
        if at != index
    )
    return bool(parsed.target) and "and" not in terms and any(others)


def _stands_as_a_name(terms: Terms, index: int, layout: Layout) -> bool:
    """As "attic" does in "the attic light" and in "the light in the attic"."""
    following = terms[index + 1 : index + 2]
    is_before_one = any(each in layout.terms or each in kind_terms() for each in following)
    is_after_one = index > 0 and terms[index - 1] in layout.terms and terms[index].isdigit()
    is_led = words_for("articles").found_in(terms[max(0, index - 1) : index])
    is_apart = phrases("negations", "subjects", "auxiliaries").opens(terms[index:])
    return index > 0 and not is_apart and (is_before_one or is_after_one or is_led)


def _value_length(terms: Terms, index: int) -> int:
    """With the "to" or "by" before it."""
    start = len(terms) - len(words_for("before_a_value").after_leading(terms[index:]))
    if start > index and not words_for("value_leads").opens(terms[index:]):
        return 0
    if start < len(terms) and number_of(terms[start]) is not None:
        unit = words_for("units").length_at(terms, start + 1)
        is_led = start > index and terms[index] not in words_for("at")  # "at seven" is a time
        return start - index + 1 + unit if unit or is_led else 0
    length = max(key_at(table, terms, start)[1] for table in ("levels", "colours", "modes"))
    is_a_mode = length and key_at("modes", terms, start)[1] == length
    return start - index + length if length and (start > index or not is_a_mode) else 0


def _respelled(terms: Terms, layout: Layout) -> Terms:
    """The recogniser spells a name its own way. A word that means something is left alone."""

    def respelled(term: str) -> str:
        is_known = (
            term in layout.terms or term in _own_terms() or len(term) < FEWEST_LETTERS_TO_VARY
        )
        alike = () if is_known else difflib.get_close_matches(term, layout.terms, 1, SAME_SPELLING)
        return next(
            (
                each
                for each in alike
                if each[0] == term[0] and term not in each and each not in term
            ),
            term,
        )

    return tuple(map(respelled, terms))


@cache
def _own_terms() -> frozenset[str]:
    tables = ("actions", "states", "kinds", "phrases", "levels", "colours", "modes")
    lists = (listed_as(table, key) for table in tables for key in skill_table("home")[table])
    return frozenset(term for each in lists for phrase in each.all for term in phrase.split())
