"""Binds a clause's values for the home: a device's words, an action and a level."""

import difflib
from itertools import combinations
from typing import get_args

from hey_reachy.abilities.home.orders import Orders, refers_back
from hey_reachy.abilities.home.services import Action, Value
from hey_reachy.links.home_assistant.layout import (
    Layout,
    kind_terms,
    opening_key,
    terms_of,
    words_for,
)
from hey_reachy.skills.plan import Arguments
from hey_reachy.skills.wording import Wording
from hey_reachy.words.amounts import amounts_in
from hey_reachy.words.locale import phrases, skill_table
from hey_reachy.words.reader import RETRACTED, Act
from hey_reachy.words.wording import plain_words

SURE_OF_THE_ACTION, WORTH_TRYING = 0.8, 0.25
MOST_NAME_WORDS = 5
SAME_SPELLING = 0.85
FEWEST_LETTERS_TO_VARY = 5


def order_in(wording: Wording, orders: Orders) -> Arguments:
    layout, clause = orders.home.layout, wording.clause
    is_another = clause.way != wording.known.get("action") and clause.act == Act.ORDER
    if wording.asked_for and is_another and clause.ways[clause.way] >= SURE_OF_THE_ACTION:
        wording.known, wording.asked_for = {}, ""  # a new order is no answer to "which device?"
    known, target = wording.known, _target(wording, layout)
    action = _action(wording, orders, target)
    action, target, value = _with_value(wording, action, target)
    usual = "music" if action in words_for("need_no_target") else ""
    usual = "it" if words_for("it").found_in(plain_words(wording.text)) else usual
    is_no_device = layout.terms_of(target) in layout.place_names or words_for("excepting").opens(
        target.split()
    )
    if usual == "it" and not known and is_no_device:
        target = f"it {target}"  # "turn it down in the kitchen" need not mean the lights
    if known.get("target") and refers_back(target):
        target = ""
    given = {"action": action, "target": target or known.get("target") or usual, "value": value}
    return {name: each for name, each in given.items() if each}


def orders_in(wording: Wording, orders: Orders) -> list[Arguments]:
    """A colour and a level, as in "white at 60 percent", are two orders."""
    first, unused = order_in(wording, orders), list(wording.unused)
    if first["action"] == "set" and "target" in first and not wording.known:
        _, _, more = _with_value(wording, "set", first["target"])
        both = [first, first | {"value": more}]
        levels = [e for e in both if (Value.of(e.get("value", "")) or Value()).unit == "percent"]
        if more and len(levels) == 1:
            return [*levels, *(each for each in both if each not in levels)]
    wording.unused = unused
    return [first]


def question_in(wording: Wording, layout: Layout) -> Arguments:
    target, said = _target(wording, layout), terms_of(wording.words("state"))
    state, length = opening_key("states", said)
    given = {"state": "", "form": "is"} | wording.known
    if length:
        forms = ("is",) if "all" in target.split() else ("is", "which", "count", "any")
        given |= {"state": state, "form": wording.way(*forms)}
    elif target and kind_terms().isdisjoint(terms_of(target)):  # "how warm is the hall"
        target = " ".join([target, *[e for e in terms_of(wording.text) if e in kind_terms()][:1]])
    words = target.split()
    target = " ".join(words_for("it").removed_from(words) if words[1:] else words)
    return given | {"target": target} if target else given


def _with_value(wording: Wording, action: str, target: str) -> tuple[str, str, str]:
    """The action, the target and the value. "Up to half" sets, and a colour is for lights."""
    value = wording.known.get("value", "") if action == wording.known.get("action") else ""
    for each in [each for each in wording.unused if each.role in ("amount", "state")]:
        words = words_for("before_a_value").after_leading(plain_words(each.text))
        found = Value.of(said := " ".join(words_for("small").removed_from(words)))
        if found is None and each.role == "amount" and action in ("up", "down"):
            # "A couple of degrees" is 2, and "a touch" is the usual step.
            said = " ".join(f"{e.value:g} {e.unit}".strip() for e in amounts_in(words)[:1])
            found = Value.of(said)
        # In "low, say 15 percent", the number only makes the word exact.
        is_exact = said[:1].isdigit() and value.isalpha() and (Value.of(value) or Value()).number
        is_for_none = action in ("off", "stop") or (value and not (wording.known or is_exact))
        if found is None or (found != Value() and is_for_none):
            continue  # it is named, as is a second value
        wording.unused.remove(each)
        is_a_step = action in ("up", "down") and not words_for("to").opens(plain_words(each.text))
        value = said or value
        if said and not (is_a_step and found.number):
            action, wording.certainty = "set", 1
        if found.colour or found.unit == "kelvin":
            target = " ".join(words_for("colour_words").removed_from(target.split())) or "lights"
    return action, target, value


def _action(wording: Wording, orders: Orders, target: str) -> str:
    action = wording.way(*get_args(Action), *([""] if wording.known else []))
    likely = [e for e in get_args(Action) if wording.clause.ways[e] >= WORTH_TRYING]
    verb = next((word for word in plain_words(wording.text)[:2] if word in get_args(Action)), "")
    likely += [verb] if verb and verb not in likely else []
    if likely[1:] and target:  # a switch that is named "alarm" goes off, and is not disarmed
        able = [each for each in likely if not orders.able_to(each, target, Value(), {}).missing]
        if able == [verb] and action != "set":
            action, wording.certainty = verb, 1
        elif len(able) == 1 and wording.clause.ways[able[0]] >= WORTH_TRYING:
            action = wording.way(*able)
    is_unsure = wording.certainty < SURE_OF_THE_ACTION
    if wording.known and (not action or wording.asked_for or (is_unsure and target)):
        action, wording.certainty = wording.known["action"], 1  # "and the hall" names none
    elif is_unsure and verb and wording.clause.ways[verb] >= 1 - SURE_OF_THE_ACTION:
        action, wording.certainty = verb, 1
    return action


def _device_words(wording: Wording, layout: Layout) -> list[str]:
    """The reader has never met this home's names, such as "bedroom 1 fan", so those count too."""
    before, words = list(wording.unused), plain_words(wording.text)
    wording.take("name", "place", answers="target")
    places = {at for each in before if each not in wording.unused for at in each.places}
    retracted = {at for each in before if each.role == RETRACTED for at in each.places}
    for start, end in combinations(range(len(words) + 1), 2):
        run = range(start, end)
        is_near = not places or not places.isdisjoint(run)
        if len(run) <= MOST_NAME_WORDS and is_near and retracted.isdisjoint(run):
            terms = layout.terms_of(" ".join(words[start:end]))
            places |= {*run} if terms in layout.names or terms in layout.pairs else set()
    if not (places or wording.known or words_for("it").found_in(words)):
        kinds = (at for at, word in enumerate(words) if kind_terms().intersection(terms_of(word)))
        places = {*kinds} - retracted - {at for each in wording.unused for at in each.places}
    if places and not any(each.role == "name" for each in before):  # "water the front yard"
        places |= {0} if {*terms_of(words[0])} <= kind_terms() else set()
    between = range(min(places, default=0), max(places, default=0))
    places |= {at for at in between if words[at] in phrases("bare_joins")}
    wording.unused = [e for e in wording.unused if not {*e.places} <= places or not e.places]
    return [words[at] for at in sorted(places)]


def _target(wording: Wording, layout: Layout) -> str:
    """Where a follow-up names only a place, the kind stays. "No, the hall" means its light."""
    said = _device_words(wording, layout)
    words: list[str] = []
    while said:
        length = words_for("scope").length_at(said) or 1
        is_in_a_name = layout.pairs & {(*terms_of(" ".join(words[-1:])), *terms_of(said[0]))}
        is_a_pronoun = said == ["1"] and layout.terms_of(" ".join(words)) in layout.place_names
        if length > 1 or is_in_a_name or not (is_a_pronoun or said[0] in words_for("small")):
            words += [_respelled(each, layout) for each in said[:length]]
        said = said[length:]
    words = [skill_table("home")["implied"].get(each, each) for each in words]
    target = " ".join(words)
    if words and not refers_back(target) and kind_terms().isdisjoint(terms_of(target)):
        before = wording.known.get("target", "").split()
        words += [each for each in before if {*terms_of(each)} <= kind_terms()]
    return " ".join(words)


def _respelled(word: str, layout: Layout) -> str:
    """The recogniser spells a name its own way. A word that means something is left alone."""
    if word.endswith("'s") and {*terms_of(word[:-2])} <= kind_terms():
        return word[:-2]  # "the hoover's stuck"
    [term, *_] = terms_of(word) or [word]
    if term in layout.terms or term in kind_terms() or len(term) < FEWEST_LETTERS_TO_VARY:
        return word
    alike = difflib.get_close_matches(term, layout.terms, 1, SAME_SPELLING)
    return next((e for e in alike if e[0] == term[0] and term not in e and e not in term), word)
