"""Makes the call that stores an order for later. The timers have its tool."""

from collections.abc import Mapping, Sequence

from hey_reachy.skills.plan import Call
from hey_reachy.skills.questions import deed_in_words
from hey_reachy.skills.skill import Skill
from hey_reachy.words.moments import time_words
from hey_reachy.words.wording import listed, plain_words

LATER = "do_later"


def is_lasting(when: str) -> bool:
    """As in "for an hour" and "until six", but not in "for six o'clock"."""
    said, time = plain_words(when), time_words(when)
    return bool({"until", "till"} & {*said[:1]} or ("for" in said[:1] and time and time.seconds))


def is_bare(when: str) -> bool:
    """A length with no "in" or "for" may be a part of what is spoken of."""
    return bool((time := time_words(when)) and time.length == " ".join(plain_words(when)))


def ending_of(call: Call, skills: Mapping[str, Skill]) -> Call | None:
    ending = skills[call.tool].workings.ending
    return end if ending and (end := ending(call.arguments)) and end.tool in skills else None


def for_later(calls: Sequence[Call], when: str, skills: Mapping[str, Skill]) -> Call:
    words = listed([deed_in_words(skills[each.tool], each.arguments) for each in calls])
    given = [{"tool": each.tool, "arguments": each.arguments} for each in calls]
    return Call(LATER, {"when": when, "words": words, "calls": given})
