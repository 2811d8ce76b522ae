"""Cuts a request into clauses."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from hey_reachy.language.locale import phrases
from hey_reachy.language.wording import Word, tidied, words_in
from hey_reachy.understanding.clause import Clause
from hey_reachy.understanding.intent import as_meant, mark_sentence
from hey_reachy.understanding.moods import Mood, mood_of

MOST_LEADING_WORDS = 3
_UNBROKEN = ("politeness", "asking", "wishing", "wondering", "supposing", "correcting", "unbroken")
_SENTENCE_ENDS, _PAUSES, _QUOTES = ".?!;", ",:\u2013\u2014()", '"\u201c\u201d'


def clauses_in(request: str, stands_alone: Callable[[str], bool] = lambda _: False) -> list[Clause]:
    """In the order of doing. `stands_alone` tells whether words with no verb are a step."""
    text = tidied(request)
    clauses: list[Clause] = []
    for sentence in _sentences(text):
        found = _joined(text, list(_pieces(text, sentence, bool(clauses))), stands_alone)
        for clause in found:
            clause.text = text[clause.start : clause.end]
        mark_sentence(found, is_echoed=text[sentence[-1].end :].startswith("? "))
        clauses += found
    return as_meant(clauses, text)


def _sentences(text: str) -> Iterator[list[Word]]:
    words, start = words_in(text), 0
    for index, word in enumerate(words, start=1):
        gap = text[word.end : words[index].start] if index < len(words) else ""
        is_initial = len(word.plain) == 1 and word.plain.isalpha() and gap.startswith(".")
        is_an_end = " " in gap and not set(gap).isdisjoint(_SENTENCE_ENDS) and not is_initial
        if is_an_end or index == len(words):
            yield words[start:index]
            start = index


def _pieces(text: str, words: list[Word], is_later: bool) -> Iterator[Clause]:
    """Cut at every pause and join, but never inside a set phrase."""
    said, start, covered = [word.plain for word in words], 0, 0
    pauses = [False, *(_is_pause(text[a.end : b.start]) for a, b in pairwise(words)), True]
    is_asked = text[words[-1].end :].lstrip(_QUOTES).startswith("?")
    for index in range(1, len(words) + 1):
        covered = max(covered, index - 1 + phrases(*_UNBROKEN).length_at(said, index - 1))
        if pauses[index] or (index >= covered and _opens_one(said[start:], index - start)):
            is_whole = index - start == len(words)
            piece = _piece(words[start:index], is_later or start > 0, is_asked and is_whole)
            piece.follows_a_pause = pauses[start]
            if text[: piece.start].endswith(tuple(_QUOTES)):
                piece.mood = Mood.QUOTE
            yield piece
            start = index


def _is_pause(gap: str) -> bool:
    return (bool(set(gap) & set(_PAUSES)) and gap != ":") or gap == " - "  # but not "7:30"


def _opens_one(said: list[str], index: int) -> bool:
    """Whether a new piece starts there, though no pause comes before it."""
    if said[index - 1] in phrases("hanging") or phrases("unbroken").length_at(said, index):
        return False
    if phrases("conditions").length_at(said, index):
        return said[index - 1] not in phrases("inquiring")
    so_far = phrases("politeness").after_leading(said[:index])
    if phrases("prepositions").opens(so_far) and phrases("own_wishes").length_at(said, index):
        return True  # "for the photo I'd like a tilt"
    if phrases("after_a_ban").length_at(said, index):
        return phrases("bans").opens(so_far) and len(so_far) > 1
    # In "my parents actually feed it" and "which ones can you feed", the verb is yet to come.
    is_open = phrases("determiners").opens(so_far) and mood_of(so_far)[0] == Mood.FRAGMENT
    is_open |= phrases("question_words").opens(so_far)
    return phrases("strong_joins" if is_open else "joins").length_at(said, index) > 0


def _piece(words: list[Word], is_later: bool, has_question_mark: bool) -> Clause:
    said = [word.plain for word in words]
    rest = phrases("politeness").after_leading(said)
    if is_later and not phrases("call_offs").opens(rest):
        rest = phrases("politeness", "correcting").after_leading(said)
        if rest and said[len(said) - len(rest) - 1] in phrases("no"):  # "no need to nod"
            rest = said[len(said) - len(rest) - 1 :]
    if phrases("conditions").opens(said) and not phrases("politeness").length_at(said) > 1:
        rest = said
    lead = said[: len(said) - len(rest)]
    mood, core = mood_of(rest, has_question_mark=has_question_mark) if rest else (Mood.FRAGMENT, [])
    if mood == Mood.BAN or " ".join(phrases("politeness").before_trailing(rest)) in phrases(
        "call_offs"
    ):
        mood, core = Mood.BAN, rest
    start = words[len(lead)].start if rest else words[0].start
    return Clause(start, words[-1].end, mood, core, [*lead, *rest[: len(rest) - len(core)]])


def _joined(text: str, pieces: list[Clause], stands_alone: Callable[[str], bool]) -> list[Clause]:
    """A piece that is no clause of its own belongs to its neighbour, as in "eggs and milk"."""
    clauses: list[Clause] = []
    lead: list[str] = []
    for piece in pieces:
        if not piece.core:
            lead += piece.lead
            continue
        piece.lead, lead, last = [*lead, *piece.lead], [], clauses[-1] if clauses else None
        if last and _goes_on(last, piece) and not stands_alone(text[piece.start : piece.end]):
            last.end, last.core = piece.end, [*last.core, *piece.lead, *piece.core]
        elif last and _leads_into(last, piece) and not stands_alone(text[last.start : last.end]):
            piece.start, clauses[-1] = last.start, piece
        elif last and _shares_its_mood(last, piece):
            last.end, last.core = piece.end, [*last.core, *piece.lead, *piece.core]
        else:
            clauses.append(piece)
    if phrases("correcting").found_in(lead):
        clauses.append(Clause(pieces[-1].start, pieces[-1].end, Mood.BAN, [], lead))
    return clauses


def _goes_on(last: Clause, piece: Clause) -> bool:
    is_a_message = last.is_a_message and not phrases("strong_joins").found_in(piece.lead)
    if is_a_message or (last.asks and phrases("quoting").found_in(last.core)):
        return " ".join(piece.core) not in phrases("call_offs")
    if phrases("correcting", "sequels").found_in(piece.lead):
        return False
    # In "coffee and water to the list", "water" is no verb.
    is_item = " ".join(piece.lead) in phrases("bare_joins") and piece.mood == Mood.ORDER
    is_item &= len(piece.core) == 1 or piece.core[1] in phrases("item_followers")
    is_item &= not phrases("light_verbs").opens(piece.core)
    return is_item or (piece.mood == Mood.FRAGMENT and (last.asks or not piece.follows_a_pause))


def _leads_into(last: Clause, piece: Clause) -> bool:
    """As in "in the kitchen, dim the lights"."""
    is_corrected = phrases("correcting").found_in(piece.lead) or piece.mood == Mood.BAN
    is_joined = phrases("strong_joins").found_in(piece.lead) or piece.mood == Mood.CONDITION
    is_a_lead = phrases("prepositions").opens(last.core) or len(last.core) <= MOST_LEADING_WORDS
    return last.mood == Mood.FRAGMENT and is_a_lead and not (is_corrected or is_joined)


def _shares_its_mood(last: Clause, piece: Clause) -> bool:
    """ "I'll go home and feed the cat" gives no order."""
    is_bare = " ".join(piece.lead) in phrases("bare_joins") and piece.mood == Mood.ORDER
    is_told = last.mood in (Mood.STATEMENT, Mood.BAN, Mood.CONDITION, Mood.QUOTE)
    is_told |= last.mood == Mood.QUESTION and phrases("past_questions", "advice").opens(last.core)
    is_then = last.mood == Mood.CONDITION and phrases("sequels").found_in(piece.lead)
    return (
        is_bare
        and is_told
        and not is_then
        and not (piece.follows_a_pause and last.mood == Mood.BAN)
    )
