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
    joined = {
        f"\0{number}": pair for number, pair in enumerate(own_phrases("lists", "one_thing").all)
    }
    for mark, pair in joined.items():
        words = re.sub(rf"(?i)\b{pair}\b", f"{mark};", words)
    is_a_job = name in own_phrases("lists", "jobs")
    parts = re.split(r", (?:and )?" if is_a_job else r",? and |, ", words)
    parts = [re.sub(r"(\0\d+);", lambda found: joined[found[1]], part) for part in parts]
    return [item for part in parts if (item := re.sub(r"(?i)^some ", "", part.strip()))]


def usual_name_in(name: str) -> str | None:
    """ "Personal tasks" is a kind of to-do list."""
    usual = skill_table("lists")["same_lists"].items()
    return next((key for key, each in usual if Phrases(each).found_in(plain_words(name))), None)
