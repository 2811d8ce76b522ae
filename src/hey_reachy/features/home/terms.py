"""Puts a request's words and the home's names into the same terms."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from hey_reachy.language.locale import Phrases, skill_table
from hey_reachy.language.wording import plain_words

Terms = tuple[str, ...]


def singular(word: str) -> str:
    word = word.removesuffix("'s")
    if word in skill_table("home")["never_plural"].split() or len(word) < 3:
        return word
    if word.endswith(("ches", "shes", "xes")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith("ss") else word


@lru_cache(maxsize=8192)
def terms_of(text: str, kept: frozenset[str] = frozenset()) -> Terms:
    """`kept` are the synonyms that stay as they are."""
    words, terms = _bare_words(text), list[str]()
    said_as, usual = _synonyms()
    while words:
        length = said_as.length_at(words) or 1
        phrase = " ".join(words[:length])
        terms += (phrase if phrase in kept else usual.get(phrase, phrase)).split()
        words = words[length:]
    return tuple(terms)


def told_apart_by(names: Iterable[str]) -> frozenset[str]:
    """The synonyms that must be kept, as in a home that has both a lounge and a living room."""
    forms = defaultdict[Terms, set[str]](set)
    for name in names:
        forms[terms_of(name)].add(f" {' '.join(_bare_words(name))} ")
    alike = [form for each in forms.values() if len(each) > 1 for form in each]
    return frozenset(each for each in _synonyms()[1] if any(f" {each} " in form for form in alike))


def without_articles(terms: Terms) -> Terms:
    """Or a script named "Open the gate" would make "the" a part of every name."""
    return tuple(words_for("no_part_of_a_name").removed_from(terms))


def _bare_words(text: str) -> list[str]:
    """With no accents, which a recogniser leaves out."""
    letters = unicodedata.normalize("NFD", text.replace("_", " "))
    bare = "".join(each for each in letters if not unicodedata.combining(each))
    return [singular(word) for word in plain_words(bare)]


@cache
def listed_as(table: str, key: str) -> Phrases:
    """One of the locale's lists for the home, in terms."""
    phrases = skill_table("home")[table][key].split(",")
    return Phrases(",".join(" ".join(terms_of(each)) for each in phrases))


@cache
def kind_terms() -> frozenset[str]:
    return frozenset(t for key in skill_table("home")["kinds"] for t in listed_as("kinds", key).all)


def words_for(key: str) -> Phrases:
    return listed_as("phrases", key)


def key_at(table: str, terms: Terms, index: int) -> tuple[str, int]:
    """The list of that table whose phrase starts there, and its length. 0 if there is none."""
    lengths = (
        (key, listed_as(table, key).length_at(terms, index)) for key in skill_table("home")[table]
    )
    return max(lengths, key=lambda each: each[1])


@cache
def _synonyms() -> tuple[Phrases, dict[str, str]]:
    groups = skill_table("home")["synonyms"].items()
    usual = {phrase: term for term, others in groups for phrase in Phrases(others).all}
    return Phrases(",".join(usual)), usual
