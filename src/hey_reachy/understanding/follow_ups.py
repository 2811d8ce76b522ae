"""Words that make sense only after the turn before: an answer, a correction, or "and the hall?"."""

from collections.abc import Sequence
from itertools import takewhile

from hey_reachy.language.locale import phrases
from hey_reachy.language.wording import plain_words, tidied, words_in
from hey_reachy.skills.plan import Arguments
from hey_reachy.skills.skill import Skill
from hey_reachy.understanding.moods import Mood, mood_of
from hey_reachy.understanding.situation import Turn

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
    return text[words[len(said) - len(rest)].start : words[len(said) - 1].end] if rest else ""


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
