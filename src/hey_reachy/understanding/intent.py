"""Works out which clauses the speaker means as their own request, and in what order."""

from itertools import pairwise

from hey_reachy.language.amounts import amounts_in
from hey_reachy.language.locale import phrases
from hey_reachy.language.wording import plain_words
from hey_reachy.understanding.clause import Clause
from hey_reachy.understanding.moods import Mood, is_past, main_part


def mark_sentence(clauses: list[Clause], *, is_echoed: bool) -> None:
    _mark_what_is_not_meant(clauses)
    _mark_doubts(clauses, is_echoed=is_echoed)


def as_meant(clauses: list[Clause], text: str) -> list[Clause]:
    """Of a whole request, whose sentences have been marked."""
    is_supposed = False
    for clause in clauses:
        is_supposed |= any(map(phrases("supposing").opens, (plain_words(clause.text), clause.core)))
        clause.is_supposed |= is_supposed
    for clause, after in pairwise(clauses):
        # "Open it and the cat will get out" warns, and "open it, then what?" wonders.
        warns = after.mood == Mood.STATEMENT and phrases("bare_joins").found_in(after.lead)
        warns &= phrases("foretelling").found_in(after.core)
        clause.is_doubtful |= warns or phrases("what_follows").found_in([*after.lead, *after.core])
    clauses = _corrected(clauses)
    if any(each.mood in (Mood.ORDER, Mood.QUESTION) for each in clauses):
        for clause in (each for each in clauses if each.mood == Mood.WISH):
            clause.mood = Mood.STATEMENT
    _add_contexts(clauses, text)
    return _in_order(clauses)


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


def _mark_doubts(clauses: list[Clause], *, is_echoed: bool) -> None:
    """Within one sentence. One that is echoed ends in a question mark, and more words follow."""
    is_banned = is_in_a_story = False
    for clause in clauses:
        if clause.mood in (Mood.ORDER, Mood.FRAGMENT):
            is_urged = phrases("consequences", "sign_offs", "asking", "after_a_ban").found_in(
                clause.lead
            )
            is_urged |= phrases("sign_offs").found_in(clause.core)
            if is_banned and not is_urged:  # "never, ever, open it"
                clause.mood = Mood.BAN
            own = main_part(clause.core)
            is_a_subject = phrases("auxiliaries").found_in(own[2:]) and not phrases(
                "ensuring"
            ).opens(own)
            clause.is_doubtful = not is_urged and (is_in_a_story or is_echoed or is_a_subject)
        elif clause.mood == Mood.BAN and phrases("forbidding").found_in(clause.core):
            is_banned = not phrases("bans", "emphasis").removed_from(clause.core)
        is_in_a_story |= clause.mood == Mood.STATEMENT and phrases("past_verbs").found_in(
            clause.core
        )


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


def _add_contexts(clauses: list[Clause], text: str) -> None:
    for index, clause in enumerate(clauses):
        first = last = index
        while first and clauses[first - 1].mood in (Mood.STATEMENT, Mood.FRAGMENT):
            first -= 1
        while last + 1 < len(clauses) and clauses[last + 1].mood == Mood.STATEMENT:
            last += 1
        is_whole = first == 0 and last + 1 == len(clauses)
        clause.context = text if is_whole else text[clauses[first].start : clauses[last].end]


def _in_order(clauses: list[Clause]) -> list[Clause]:
    """ "Before you nod, look up" starts with the look."""
    for index in range(1, len(clauses)):
        one, other = clauses[index - 1 : index + 1]
        if phrases("late").found_in([*one.lead, *one.core[:2]]) or phrases("early").found_in(
            [*other.lead, *other.core[:2]]
        ):
            return [*clauses[: index - 1], other, one, *clauses[index + 1 :]]
    return clauses
