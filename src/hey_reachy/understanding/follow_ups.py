"""Words that make sense only after the turn before: an answer, a correction, or "and the hall?"."""

import re
from collections.abc import Sequence
from itertools import takewhile

from hey_reachy.language.locale import phrases, reply, table
from hey_reachy.language.wording import as_said, plain_words, stem, tidied, words_in
from hey_reachy.skills.plan import Arguments, Ask, Say, Steps
from hey_reachy.skills.skill import Skill
from hey_reachy.understanding.moods import Mood, mood_of
from hey_reachy.understanding.situation import Turn
from hey_reachy.understanding.splitting import clauses_in

MOST_WORDS = 8
MOST_BARE_WORDS = 2


def yes_or_no(text: str) -> bool | None:
    """None unless the whole text is one of them."""
    words = plain_words(text)
    if phrases("no", "call_offs").found_in(words):
        return (
            None if phrases("no", "call_offs", "politeness", "sure").removed_from(words) else False
        )
    is_yes = phrases("yes").found_in(words) and not phrases(
        "yes", "politeness", "sure"
    ).removed_from(words)
    return is_yes or None


def correction_in(text: str) -> str:
    """The new words of "no, the other one" or "I mean ten". Empty for anything else."""
    return _after(text, "correcting", (Mood.FRAGMENT,))


def sequel_in(text: str, skill: Skill) -> str:
    """The new words of "and yesterday?". A skill with live data can also tell a whole question."""
    if not skill.traits.evidence:
        return _after(text, "going_on", (Mood.FRAGMENT,))
    words = plain_words(text)
    is_bare = 0 < len(words) <= MOST_BARE_WORDS and mood_of(words)[0] == Mood.FRAGMENT
    return _after(text, "going_on", (Mood.FRAGMENT, Mood.QUESTION)) or text * is_bare


def bare_answer(text: str) -> str:
    """Without politeness, and in the user's own spelling."""
    text = tidied(text)
    words = words_in(text)
    said = phrases("sign_offs").before_trailing([word.plain for word in words])
    rest = phrases("answer_leads").after_leading(said)
    return as_said(text, words, len(said) - len(rest), len(said)) if rest else ""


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


def last_statement(past: Sequence[Turn]) -> str:
    """For "remember that". Empty if the last words were a question or an order."""
    request = past[-1].request if past else ""
    moods = {clause.mood for clause in clauses_in(request)}
    is_stated = Mood.STATEMENT in moods and not moods & {Mood.QUESTION, Mood.ORDER}
    return tidied(request).rstrip(".!") if is_stated else ""


def earlier_wordings(past: Sequence[Turn], skill: Skill) -> list[str]:
    """The last whole request for the skill, and the words that have amended it since."""
    wordings: list[str] = []
    for turn in takewhile(lambda each: skill.name in (c.tool for c in each.calls), reversed(past)):
        if phrases("again").found_in(plain_words(turn.request)):
            continue
        change = correction_in(turn.request) or sequel_in(turn.request, skill)
        wordings.insert(0, change or turn.request)
        if not change:
            break
    return wordings or [past[-1].request]


def value_to_ask_again(skill: Skill, arguments: Arguments) -> str:
    """For "the other one", where code cannot tell which that is."""
    names = [name for name in arguments if name in skill.parameters]
    return next((name for name in names if not skill.parameters[name].is_number), "")


def _after(text: str, lead: str, moods: Sequence[Mood]) -> str:
    words = words_in(text := tidied(text))
    said = [word.plain for word in words]
    rest = phrases(lead, "politeness").after_leading(said)
    first = len(said) - len(rest)
    if not (phrases(lead).found_in(said[:first]) and rest) or len(rest) > MOST_WORDS:
        return ""
    # "No jazz" is a ban, and "no, jazz" a correction.
    has_no_pause = said[first - 1] in phrases("bans") and text[words[first - 1].end] == " "
    is_ban = has_no_pause and not (phrases("determiners").opens(rest) or rest[0].isdigit())
    return (
        "" if is_ban or mood_of(rest)[0] not in moods else text[words[first].start :].rstrip(".?!")
    )
