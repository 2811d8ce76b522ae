"""Tells what kind of sentence some words are. Only an order may change anything."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise

from hey_reachy.language.locale import phrases
from hey_reachy.language.wording import stem

NEAR_THE_VERB = 4  # words
SHORTEST_INFLECTED = 5  # letters, so that "bed" and "feed" are no past forms


class Mood(StrEnum):
    ORDER = "order"
    WISH = "wish"
    """As in "I want some jazz". Beside an order or a question it is only an aside."""
    FRAGMENT = "fragment"
    """It has no verb, as in "lights off"."""
    QUESTION = "question"
    STATEMENT = "statement"
    CONDITION = "condition"
    BAN = "ban"
    QUOTE = "quote"


def mood_of(words: Sequence[str], *, has_question_mark: bool = False) -> tuple[Mood, list[str]]:
    """The words have no politeness in front. Also gives them without a lead such as "can you"."""
    words = list(words)
    leads = ("telling", "bans", "wondering", "wishing", "asking")
    lead = max(leads, key=lambda name: phrases(name).length_at(words))
    length = phrases(lead).length_at(words)
    rest = phrases("politeness").after_leading(words[length:])
    if length and lead in ("wishing", "asking"):
        mood = _order(rest)
        return Mood.WISH if lead == "wishing" and mood == Mood.ORDER else mood, rest
    if length:
        return {"telling": Mood.STATEMENT, "bans": Mood.BAN}.get(lead, Mood.QUESTION), rest
    if phrases("conditions").opens(words) and not phrases("auxiliaries").length_at(words, 1):
        return Mood.CONDITION, words
    is_asked = has_question_mark or not phrases("unless_asked").opens(words)
    if phrases("question_words").opens(words) or (phrases("auxiliaries").opens(words) and is_asked):
        return Mood.QUESTION, words
    if phrases("enquiries").found_in(words[1:3]) and not _has_a_subject(words):
        return Mood.QUESTION, words
    if _is_imperative(words):
        return _order(words), words
    if phrases("subjects").opens(words) or _has_a_subject(words):
        return Mood.QUESTION if has_question_mark else Mood.STATEMENT, words
    if phrases("negations").found_in(words):
        return Mood.BAN, words
    return Mood.QUESTION if has_question_mark else Mood.FRAGMENT, words


def is_past(words: Sequence[str]) -> bool:
    return phrases("past_verbs").found_in(words) or any(map(_is_past_form, words[1:-1]))


def main_part(words: Sequence[str]) -> Sequence[str]:
    """Without a reason or a message that follows it."""
    return words[: phrases("subclauses", "quoting", "speaker").index_in(words)]


def _order(words: list[str]) -> Mood:
    """ "Tell me if" opens a question, and "make sure you don't" a ban."""
    if length := phrases("reading_verbs").length_at(words):
        rest = phrases("speakers").after_leading(words[length:])
        if phrases("question_words", "indirect_questions").opens(rest):
            return Mood.QUESTION
    # In "play Never Enough" it is part of a name.
    pairs = pairwise(main_part(words)[:NEAR_THE_VERB])
    is_denied = any(a in phrases("before_a_ban") and b in phrases("forbidding") for a, b in pairs)
    is_a_joke = phrases("joking").before_trailing(words) != words
    return Mood.BAN if is_denied or is_a_joke or phrases("bans").opens(words) else Mood.ORDER


def _is_imperative(words: list[str]) -> bool:
    if phrases("verbs", "reading_verbs").opens(words):
        # In "water bills are high" and "Mark fed the cat" the first word is no verb.
        closers = phrases("determiners", "subclauses", "subjects", "prepositions")
        near = words[1 : 1 + closers.index_in(words[1:])]
        is_past_form = near and (near[-1] in phrases("past_verbs") or _is_past_form(near[-1]))
        goes_on = phrases("determiners", "prepositions").length_at(words, len(near) + 1)
        is_a_name = is_past_form and goes_on and words[0] not in phrases("linking_verbs")
        return not (is_a_name or phrases("auxiliaries").found_in(near))
    is_other_word = phrases("determiners", "prepositions", "subjects", "past_verbs").opens(words)
    is_inflected = words[0].endswith(tuple(phrases("inflections").all))
    takes_an_object = phrases("determiners").opens(words[1:])
    is_told = _has_a_subject(words) and not phrases("addressed").opens(words[1:])
    return takes_an_object and not (is_other_word or is_inflected or is_told)


def _has_a_subject(words: list[str]) -> bool:
    inner = phrases("objects").removed_from(words[1:])
    if is_past(words) or phrases("auxiliaries", "subjects").found_in(inner):
        return True
    verbs = {stem(verb) for verb in phrases("verbs", "state_verbs").all}
    for word, after in pairwise(words[1:]):
        is_verb = "'" not in word and stem(word) in verbs
        if is_verb and after in phrases("determiners"):  # "Grandma keeps her thermostat high"
            return True
        is_a_state = after in phrases("states") or after.endswith(
            tuple(phrases("participle_endings").all)
        )
        if "'" in word and is_a_state:  # "the film's starting"
            return True
    return phrases("state_verbs", "reporting").found_in(words[1:])


def _is_past_form(word: str) -> bool:
    return len(word) >= SHORTEST_INFLECTED and word.endswith(tuple(phrases("past_endings").all))
