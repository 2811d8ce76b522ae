"""Puts a request's words and the home's names into the same terms."""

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
def terms_of(text: str) -> Terms:
    words, terms = [singular(word) for word in plain_words(text.replace("_", " "))], list[str]()
    said_as, usual = _synonyms()
    while words:
        length = said_as.length_at(words) or 1
        terms += usual.get(phrase := " ".join(words[:length]), phrase).split()
        words = words[length:]
    return tuple(terms)


@cache
def listed_as(table: str, key: str) -> Phrases:
    """One of the locale's lists for the home, in terms."""
    phrases = skill_table("home")[table][key].split(",")
    return Phrases(",".join(" ".join(terms_of(each)) for each in phrases))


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
