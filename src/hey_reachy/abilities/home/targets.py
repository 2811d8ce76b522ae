"""Tells which entities some words mean. It never takes one in place of another that was named."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from hey_reachy.links.home_assistant.layout import (
    Entity,
    Layout,
    Place,
    Terms,
    kind_terms,
    singular,
    without_articles,
    words_for,
)
from hey_reachy.words.number_words import ordinal
from hey_reachy.words.wording import plain_words


@dataclass
class Found:
    entities: list[Entity] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """The words that name nothing."""
    choices: dict[str, list[Entity]] = field(default_factory=dict)
    """Where the words could mean several things: a name for each."""

    def __str__(self) -> str:
        return " ".join(each.id for each in self.every_one) or "nothing"

    @property
    def every_one(self) -> list[Entity]:
        return [*self.entities, *(e for each in self.choices.values() for e in each)]


@dataclass(frozen=True)
class Finder:
    layout: Layout
    able: Sequence[Entity]
    """Those that can do, or be, what is asked."""
    usual_kinds: frozenset[str]
    """What is meant when only a place is named."""
    is_busy: Callable[[Entity], bool] = lambda _: False
    """Of several speakers, "pause the music" means the one that plays."""

    def find(self, target: str) -> Found:
        words = plain_words(target)
        cut = words_for("excepting").index_in(words)
        found = self._all_in(words[:cut])
        left_out = self._all_in(words[cut + 1 :]) if words[cut + 1 :] else Found()
        spared = left_out.every_one
        found.entities = [each for each in dict.fromkeys(found.entities) if each not in spared]
        found.missing += left_out.missing
        return found

    def _all_in(self, words: list[str]) -> Found:
        """The parts of "the kitchen and hall lights" share their kind."""
        said = self.layout.terms_of(" ".join(words))
        is_one_name = any(("and", term) in self.layout.pairs for term in said)
        parts = [[*part] for is_a_join, part in groupby(words, "and".__eq__) if not is_a_join]
        kinds = [word for word in words if singular(word) in kind_terms()][-1:]
        whole = Found()
        for part in [words] if is_one_name or not parts else parts:
            terms = {*self.layout.terms_of(" ".join(part))}
            found = self._one(part if terms & kind_terms() else [*part, *kinds])
            if found.missing and not terms & kind_terms():
                found = self._one(part)
            whole.entities += found.entities
            whole.missing += found.missing
            whole.choices = whole.choices or found.choices
        return whole

    def _one(self, words: list[str]) -> Found:
        said = self.layout.terms_of(" ".join(words))
        whole = [each for each in self.able if without_articles(said) in each.names]
        if len(whole) == 1 and words_for("scope").found_in(said):  # a scene called "Home Time"
            return Found(whole)
        terms = without_articles(tuple(words_for("scope").removed_from(said)))
        is_here = words_for("here").found_in(said)
        means_all = words_for("all").found_in(said)
        is_plural = any(singular(word) != word.removesuffix("'s") for word in words)
        place = self._place_in(terms)
        is_only_a_kind = {*terms} - _terms_of(place, terms) <= kind_terms()
        fits = self._fitting(terms, place, is_everything=words_for("everything").found_in(said))
        if is_here and self.layout.room:
            fits = [each for each in fits if each.area == self.layout.room]
        if not fits:
            return Found(missing=[" ".join(words)])
        if fits[2:] and words_for("both").found_in(said):
            return Found(choices=by_name(fits))
        is_unplaced = is_here or (is_only_a_kind and not place and not means_all)
        if not (means_all or is_unplaced):
            fits = _named_whole(fits, terms, words, is_plural=is_plural) or fits
        is_a_vague_area = not place and any({*terms} & e.place_terms - kind_terms() for e in fits)
        needs_an_area = is_unplaced or (not means_all and (is_a_vague_area or not is_plural))
        if needs_an_area and len({each.area for each in fits}) > 1:
            fits = list(filter(self.is_busy, fits)) or fits
            here = [each for each in fits if each.area and each.area == self.layout.room]
            is_a_floor = place and is_only_a_kind and fits[0].floor == place
            fits = fits if is_a_floor else here or fits
            if len({each.area for each in fits}) > 1 and not is_a_floor:
                return Found(choices=_by_area(fits))
        is_a_group = is_only_a_kind and all(each.domain in ("light", "switch") for each in fits)
        is_only_a_place = is_only_a_kind and not {*terms} & kind_terms()
        if fits[1:] and not (means_all or is_plural or is_a_group or is_only_a_place):
            fits = list(filter(self.is_busy, fits)) or fits
            if fits[1:]:
                return Found(choices=by_name(fits))
        return Found(fits)

    def _place_in(self, terms: Terms) -> Place | None:
        """The one that is named most fully, so "guest bedroom" is not the bedroom."""
        named = [(len(n), e) for e in self.layout.places for n in e.names if {*n} <= {*terms}]
        return max(named, key=lambda each: each[0])[1] if named else None

    def _fitting(self, terms: Terms, place: Place | None, *, is_everything: bool) -> list[Entity]:
        wanted = {*terms}
        fits = [
            each
            for each in self.able
            if any(wanted <= {*name} | each.place_terms | each.kind_terms for name in each.names)
        ]
        is_named = [each for each in fits if any({*name} == wanted for name in each.names)]
        if place:  # one in another area counts only by its whole name
            there = [e for e in fits if place in (e.area, e.floor) or not e.area or e in is_named]
            fits = there or [e for e in fits if any(wanted <= {*name} for name in e.names)]
        rest = [term for term in terms if term not in _terms_of(place, terms)]
        heads = [term for term in rest or terms if term in kind_terms()]
        if heads:  # "the fan" is no fan light, and "the lamp" is the one that is called so
            head = heads[-1]
            of_kind = [e for e in fits if head in e.kind_terms | {name[-1] for name in e.names}]
            called_so = [e for e in of_kind if any(head in name for name in e.names)]
            is_special = head in words_for("narrow_kinds")
            if of_kind or (rest and {*rest} <= kind_terms()):
                return called_so if is_special and called_so else of_kind
        if rest or is_named:
            return fits
        usual = words_for("everything_kinds").all if is_everything else self.usual_kinds
        return [each for each in fits if each.domain.replace("_", " ") in usual]


def _terms_of(place: Place | None, terms: Terms) -> set[str]:
    names = (name for name in (place.names if place else ()) if {*name} <= {*terms})
    return {term for name in names for term in name}


def _named_whole(
    fits: list[Entity], terms: Terms, words: list[str], *, is_plural: bool
) -> list[Entity]:
    """ "The kitchen lights" are all of them, unless one has just that name."""
    sizes = {
        each: max((len(name) for name in each.names if {*name} <= {*terms}), default=0)
        for each in fits
        if not is_plural or {*plain_words(each.name)} <= {*words}
    }
    return [each for each, size in sizes.items() if size and size == max(sizes.values())]


def _by_area(entities: list[Entity]) -> dict[str, list[Entity]]:
    choices: dict[str, list[Entity]] = {}
    for each in entities:
        choices.setdefault(each.area.name if each.area else each.name, []).append(each)
    is_one_each = len(choices) == len(entities) == len({each.name for each in entities})
    return by_name(entities) if is_one_each else choices


def by_name(entities: list[Entity]) -> dict[str, list[Entity]]:
    """Two of one name are told apart by their areas, or else by their places in the row."""
    plain = [each.name.lower() for each in entities]
    names = [
        f"{each.area.name} {each.name}" if each.area and plain.count(name) > 1 else each.name
        for each, name in zip(entities, plain, strict=True)
    ]
    return {
        f"{ordinal(names[: at + 1].count(name))} {name}" if names.count(name) > 1 else name: [each]
        for at, (each, name) in enumerate(zip(entities, names, strict=True))
    }
