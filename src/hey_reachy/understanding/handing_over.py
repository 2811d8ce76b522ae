"""The plan for a large model. The model decides, and code says only what the words rule out."""

from collections.abc import Sequence

from hey_reachy.skills.plan import Converse
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.understanding.doubts import is_for_later, refusal_for
from hey_reachy.understanding.moods import Mood
from hey_reachy.understanding.readings import CERTAIN, REPLY, SURE, Reading
from hey_reachy.understanding.shortlist import OTHER, TALK, Shortlist
from hey_reachy.understanding.situation import Situation
from hey_reachy.understanding.values import is_time

FEWEST_WORDS_TO_JUDGE = 3


def handed_over(
    words: str,
    prompt: str,
    readings: Sequence[Reading],
    wanted: Sequence[Reading],
    shortlist: Shortlist,
    situation: Situation,
) -> Converse:
    skills, clauses = list(situation.skills.values()), [each.clause for each in readings]
    acting = [each for each in skills if each.effect != "reads"]
    orders = [c for c in clauses if c.asks and c.mood != Mood.QUESTION and not c.is_supposed]
    unmeant = [each for each in clauses if each.is_unmeant]
    ruled_out = {each.name for each in acting} if unmeant and not orders else set()
    for clause in (each for each in unmeant if each.mood in (Mood.BAN, Mood.QUOTE)):
        deed = " ".join(clause.core[clause.mood == Mood.BAN :])
        ruled_out |= {*shortlist.alike(deed, acting)[:1], shortlist.fitted_label(deed)[0]}
    is_for_now = any(
        not (each.condition or each.is_doubtful or is_for_later(each)) for each in orders
    )
    is_sure = len(wanted) == len(readings) and all(
        each.names_a_skill and each.confidence >= SURE and not each.clause.condition
        for each in wanted
    )
    expected = (
        name
        for each in wanted
        for name in [m.reflex.tool or REPLY for m in each.matches] or [each.label]
    )
    return Converse(
        prompt,
        likely=tuple(shortlist.alike(words, skills)),
        forbidden=frozenset(ruled_out & {e.name for e in acting} - {e.label for e in wanted}),
        doubtful=frozenset(
            e.name for e in acting if e.effect == "changes" and not (is_for_now or _can_wait(e))
        ),
        is_order=bool(orders) or not clauses,
        expected=tuple(expected) if is_sure else (),
        clauses=max(1, len(clauses)),
        unless_a_tool_ran="" if situation.facts_on(words) else _refusal(wanted),
    )


def _refusal(wanted: Sequence[Reading]) -> str:
    """Only where the request surely needs a tool. A large model knows more than the classifier."""
    if len(wanted) != 1 or len(wanted[0].clause.core) < FEWEST_WORDS_TO_JUDGE:
        return ""
    [reading] = wanted
    is_for_a_tool = reading.label == OTHER or reading.clause.mood == Mood.ORDER
    most_talk = SURE if reading.clause.is_particular else 1 - CERTAIN
    return (
        refusal_for(reading)
        if is_for_a_tool and reading.probabilities.get(TALK, 0) <= most_talk
        else ""
    )


def _can_wait(skill: Skill) -> bool:
    """One of ours that takes a time needs no order for now."""
    return skill.origin == BUILT_IN and any(map(is_time, skill.parameters.values()))
