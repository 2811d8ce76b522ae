"""Reads the names of lists, and the items in one breath."""

import re

from hey_reachy.language.locale import Phrases, own_phrases, phrases, skill_table
from hey_reachy.language.wording import plain_words

MOST_NAME_WORDS = 3


def list_name(words: str) -> str | None:
    """The one name of a list, however it was said. None for words that name none of ours."""
    said = own_phrases("lists", "around_a_name").removed_from(plain_words(words))
    others = skill_table("lists")["same_lists"].items()
    name = next((name for name, each in others if " ".join(said) in Phrases(each)), "")
    is_odd = own_phrases("lists", "no_names").found_in(said) or phrases("prepositions").found_in(
        said
    )
    return name or (" ".join(said) if 0 < len(said) <= MOST_NAME_WORDS and not is_odd else None)


def things(words: str) -> str | None:
    """Not "something", and not words that run on into another list."""
    said = words.split()
    is_named = phrases("vague", "small_words").removed_from(said)
    if phrases("prepositions", "of").opens(said):
        return None
    return words if is_named and not own_phrases("lists", "no_things").found_in(said) else None


def items_in(words: str, name: str) -> list[str]:
    """ "And" parts things to buy, but not the words of one job."""
    pairs = "|".join(own_phrases("lists", "one_thing").all)
    join = r", (?:and )?" if name in own_phrases("lists", "jobs") else r",? and |, "
    joins = (each for each in re.finditer(rf"(?i:\b(?:{pairs})\b)|({join})", words) if each[1])
    edges = [0, *(at for each in joins for at in each.span()), len(words)]
    parts = (words[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [item for part in parts if (item := re.sub(r"(?i)^some ", "", part.strip()))]


def usual_name_in(name: str) -> str | None:
    """ "Personal tasks" is a kind of to-do list."""
    usual = skill_table("lists")["same_lists"].items()
    return next((key for key, each in usual if Phrases(each).found_in(plain_words(name))), None)
