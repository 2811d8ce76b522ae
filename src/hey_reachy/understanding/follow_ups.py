"""Words that make sense only after the turn before: a yes, a choice, or "and the hall?"."""

import re
from collections.abc import Sequence
from itertools import takewhile

from hey_reachy.language.locale import phrases, reply, table
from hey_reachy.language.reader import Act, Reader
from hey_reachy.language.wording import plain_words, stem
from hey_reachy.skills.plan import Ask, Say, Steps
from hey_reachy.skills.skill import Skill
from hey_reachy.understanding.situation import Turn


def yes_or_no(text: str) -> bool | None:
    """None unless the whole text is one of them. A yes that the gate takes is never learned."""
    words = plain_words(text)
    if phrases("no", "call_offs").found_in(words):
        return (
            None if phrases("no", "call_offs", "politeness", "sure").removed_from(words) else False
        )
    is_yes = phrases("yes").found_in(words) and not phrases(
        "yes", "politeness", "sure"
    ).removed_from(words)
    return is_yes or None


def chosen_from(ask: Ask, answer: str) -> Steps:
    """By its words, or by its place. Empty where the answer names none of the options."""
    said = phrases("sign_offs", "hesitating").removed_from(plain_words(answer))
    if phrases("every_one").opens(said) and not _naming(phrases("every_one").removed_from(said)):
        return (ask.call,) if ask.call.arguments else tuple(each.call for each in ask.options)
    if " ".join(said) in phrases("none_of_them"):
        return (Say(reply("all_right")),)
    # The "one" of "the pasta one" is no number.
    named = _naming(
        [w for n, w in enumerate(said) if w != "1" or not {"the", "that"} & {*said[:n]}]
    )
    found = [each for each in ask.options if named and named <= _naming(plain_words(each.words))]
    if not found and (place := table("words")["places"].get(" ".join(named))) is not None:
        found = list(ask.options[place:][:1])
    return (ask,) if found[1:] else tuple(each.call for each in found)


def _naming(words: list[str]) -> set[str]:
    joined = re.sub(r"(?:\b|(?<=\d))([ap]) ?m\b", r" \1m", " ".join(words)).split()
    kept = phrases("around_a_choice").removed_from(joined)
    return {stem(word) for word in kept if word == "am" or word not in phrases("small_words")}


def earlier_wordings(past: Sequence[Turn], skill: Skill, reader: Reader) -> list[str]:
    """The last whole request for the skill, and the words that have amended it since."""
    wordings: list[str] = []
    for turn in takewhile(lambda each: skill.name in (c.tool for c in each.calls), reversed(past)):
        clauses = reader.clauses(turn.request, skill.name)
        if not any(each.skill == "again" for each in clauses):
            wordings.insert(0, turn.request)
            if not any(each.act in (Act.CORRECTION, Act.SEQUEL) for each in clauses):
                break
    return wordings or [past[-1].request]
