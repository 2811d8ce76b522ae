"""Cuts a request into clauses, and works out which of them are meant, and in what order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from hey_reachy.language.amounts import amounts_in
from hey_reachy.language.locale import phrases
from hey_reachy.language.wording import Word, tidied, words_in
from hey_reachy.understanding.moods import Mood, is_past, mood_of

MOST_LEADING_WORDS = 3
ASKING = (Mood.ORDER, Mood.WISH, Mood.FRAGMENT, Mood.QUESTION)
_SENTENCE_ENDS, _PAUSES, _QUOTES = ".?!;", ",:\u2013\u2014()", '"\u201c\u201d'


@dataclass(eq=False)
class Clause:
    start: int
    end: int
    """In characters."""
    mood: Mood
    core: list[str]
    """Its plain words, from the verb on."""
    lead: list[str]
    """The joins, politeness and words of correction before it."""
    follows_a_pause: bool = False
    text: str = ""
    setting: str = ""
    corrections: list[str] = field(default_factory=list)
    condition: "Clause | None" = None
    is_supposed: bool = False
    follows_a_move: bool = False

    @property
    def gist(self) -> str:
        """Without the message that an order may carry."""
        words = words_in(self.text)
        said = [word.plain for word in words]
        that = (
            n
            for n in range(2, len(said))
            if said[n] in phrases("that")
            and phrases("subjects", "determiners").length_at(said, n + 1)
        )
        end = min(phrases("quoting").index_in(said), next(that, len(said)))
        return (
            self.text[: words[end - 1].end]
            if 0 < end < len(said) and self.mood == Mood.ORDER
            else self.text
        )

    @property
    def is_unmeant(self) -> bool:
        """A ban, a story, a supposition, or a question about the past."""
        if self.mood == Mood.QUESTION:
            return self.is_supposed or phrases("past_questions").opens(self.core)
        is_story = self.mood == Mood.STATEMENT and is_past(self.core)
        return is_story or self.is_supposed or self.mood in (Mood.BAN, Mood.QUOTE)

    @property
    def asks(self) -> bool:
        return self.mood in ASKING


def clauses_in(request: str, stands_alone: Callable[[str], bool] = lambda _: False) -> list[Clause]:
    """In the order of doing. `stands_alone` tells whether words with no verb are a step."""
    text = tidied(request)
    clauses: list[Clause] = []
    for sentence in _sentences(text):
        found = _joined(text, list(_pieces(text, sentence, bool(clauses))), stands_alone)
        for clause in found:
            clause.text = text[clause.start : clause.end]
        _mark_what_is_not_meant(found)
        clauses += found
    is_supposed = False
    for clause in clauses:
        is_supposed |= phrases("supposing").opens([*clause.lead[-1:], *clause.core])
        is_supposed |= phrases("supposing").opens(clause.core)
        clause.is_supposed |= is_supposed
    clauses = _corrected(clauses)
    if any(each.mood in (Mood.ORDER, Mood.QUESTION) for each in clauses):
        for clause in (each for each in clauses if each.mood == Mood.WISH):
            clause.mood = Mood.STATEMENT
    _add_settings(clauses, text)
    return _in_order(clauses)


def _sentences(text: str) -> Iterator[list[Word]]:
    words, start = words_in(text), 0
    for index, word in enumerate(words, start=1):
        gap = text[word.end : words[index].start] if index < len(words) else ". "
        is_initial = len(word.plain) == 1 and word.plain.isalpha() and gap[:1] == "."
        if index == len(words) or (
            set(gap) & set(_SENTENCE_ENDS) and " " in gap and not is_initial
        ):
            yield words[start:index]
            start = index


def _pieces(text: str, words: list[Word], is_later: bool) -> Iterator[Clause]:
    said, start, covered = [word.plain for word in words], 0, 0
    pauses = [
        False,
        *(_is_pause(text[a.end : b.start]) for a, b in pairwise(words)),
    ]
    for index in range(1, len(words) + 1):
        covered = max(covered, index - 1 + phrases(*_UNBROKEN).length_at(said, index - 1))
        if (
            index == len(words)
            or pauses[index]
            or (index >= covered and _opens_one(said[start:], index - start))
        ):
            has_mark = index - start == len(words) and text[words[-1].end :].lstrip(
                _QUOTES
            ).startswith("?")
            piece = _piece(words[start:index], is_later or start > 0, has_mark)
            piece.follows_a_pause = pauses[start]
            if set(text[: piece.start][-1:]) & set(_QUOTES):
                piece.mood = Mood.QUOTE
            yield piece
            start = index


_UNBROKEN = ("politeness", "asking", "wishing", "wondering", "supposing", "correcting", "unbroken")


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
    if last.asks and phrases("quoting").found_in(last.core):
        return " ".join(piece.core) not in phrases("call_offs")
    if phrases("correcting", "sequels").found_in(piece.lead):
        return False
    # In "coffee and water to the list", "water" is no verb.
    is_item = " ".join(piece.lead) in phrases("bare_joins") and piece.mood == Mood.ORDER
    is_item &= len(piece.core) == 1 or piece.core[1] in phrases("item_followers")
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


def _mark_what_is_not_meant(clauses: list[Clause]) -> None:
    """Within one sentence: words that someone else said, and those that hang on a condition."""
    is_report = any(_reports(clause) for clause in clauses)
    condition = next((each for each in clauses if each.mood == Mood.CONDITION), None)
    # "If you turned it off" and "if I said so" are only thought about.
    is_unreal = condition and (
        is_past(condition.core) or phrases("speaking").found_in(condition.core)
    )
    for before, clause in pairwise([None, *clauses]):
        assert clause
        is_own = phrases("consequences", "sign_offs", "asking").found_in(clause.lead)
        is_quoted = before and phrases("reporting", "quoting").found_in(before.core[-1:])
        if clause.asks and (
            is_quoted or (is_report and not is_own and clause.mood != Mood.QUESTION)
        ):
            clause.mood = Mood.QUOTE
        if condition and not is_unreal and clause.mood in (Mood.ORDER, Mood.WISH, Mood.FRAGMENT):
            clause.condition = condition
        wonders = phrases("imagining").found_in(clause.core) and phrases("conditions").found_in(
            clause.core[1:]
        )
        clause.is_supposed |= wonders or (condition is not None and not clause.condition)


def _reports(clause: Clause) -> bool:
    if clause.mood == Mood.QUESTION or phrases("reading_verbs").opens(clause.core):
        return phrases("speaking").found_in(clause.core[1:]) and clause.mood == Mood.QUESTION
    own = clause.core[: phrases("subclauses", "quoting").index_in(clause.core)]
    return phrases("reporting").found_in(own if clause.asks else clause.core)


def _corrected(clauses: list[Clause]) -> list[Clause]:
    """What is taken back becomes a ban."""
    kept: list[Clause] = []
    for clause in clauses:
        last = next((each for each in reversed(kept) if each.asks), None)
        corrects = phrases("correcting").found_in(clause.lead)
        corrects &= not phrases("additions").found_in(clause.lead)
        rest = " ".join(phrases("politeness").before_trailing(clause.core))
        is_called_off = rest in phrases("call_offs", "no") or phrases("retracting").found_in(
            clause.lead
        )
        is_a_new_amount = clause.mood == Mood.STATEMENT and amounts_in(clause.core[:2])
        if last and corrects and (clause.mood == Mood.FRAGMENT or is_a_new_amount):
            last.corrections.append(clause.text)
            continue
        is_replaced = (
            corrects
            and clause.asks
            and (clause.mood == Mood.QUESTION) == (last and last.mood == Mood.QUESTION)
        )
        if last and (is_replaced or (is_called_off and not clause.asks)):
            last.mood = Mood.BAN
        kept.append(clause)
    return kept


def _add_settings(clauses: list[Clause], text: str) -> None:
    for index, clause in enumerate(clauses):
        first = last = index
        while first and clauses[first - 1].mood in (Mood.STATEMENT, Mood.FRAGMENT):
            first -= 1
        while last + 1 < len(clauses) and clauses[last + 1].mood == Mood.STATEMENT:
            last += 1
        is_whole = first == 0 and last + 1 == len(clauses)
        clause.setting = text if is_whole else text[clauses[first].start : clauses[last].end]


def _in_order(clauses: list[Clause]) -> list[Clause]:
    """ "Before you nod, look up" starts with the look."""
    for index in range(1, len(clauses)):
        one, other = clauses[index - 1 : index + 1]
        if phrases("late").found_in([*one.lead, *one.core[:2]]) or phrases("early").found_in(
            [*other.lead, *other.core[:2]]
        ):
            return [*clauses[: index - 1], other, one, *clauses[index + 1 :]]
    return clauses
