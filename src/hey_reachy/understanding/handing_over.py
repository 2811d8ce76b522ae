"""The plan for a large model. The model decides, and code says only what the words rule out."""

from collections.abc import Sequence

from hey_reachy.language.reader import TALK, Act, Clause
from hey_reachy.skills.plan import Converse, Length
from hey_reachy.skills.skill import BUILT_IN
from hey_reachy.understanding.choosing import FOLLOWING, Choice
from hey_reachy.understanding.steps import ACTS_FROM, ASKS_FROM, StepMaker
from hey_reachy.understanding.values import BINDING_ROLES

WORTH_SHOWING = 0.1  # a built-in skill's probability
LENGTHS: dict[str, Length] = {"long": "paragraph", "story": "story"}


def length_of(clause: Clause) -> Length:
    way = next(iter(clause.ways)) if clause.act != Act.STATEMENT else ""
    return LENGTHS.get(way, "sentence")


def handed_over(
    words: str, prompt: str, choices: Sequence[Choice], refusal: str, maker: StepMaker
) -> Converse:
    skills, clauses = maker.situation.skills, [each.clause for each in choices]
    added = [each for each in skills.values() if each.origin != BUILT_IN]
    orders = [each for each in clauses if each.act in (Act.ORDER, *FOLLOWING)]
    is_for_now = any(
        each.acts[each.act] >= ACTS_FROM
        and (each.skill.endswith("_timer") or not any(v.role in BINDING_ROLES for v in each.values))
        for each in orders
    )
    acts = {each.act for each in clauses}
    if orders or not clauses or Act.HINT in acts:
        ruled_out: tuple[str, ...] = ()
    elif acts & {Act.BAN, Act.CALL_OFF}:
        ruled_out = ("changes", "moves", "shows")
    else:
        ruled_out = ("changes",) if Act.QUESTION in acts else ("changes", "moves")
    forbidden = {name for name, each in skills.items() if each.effect in ruled_out}
    for ban in (each for each in clauses if each.act == Act.BAN):
        forbidden |= {ban.skill, *(e.name for e, _ in maker.added.nearest(ban.text, added)[:1])}
    chosen = [each.label for each in choices if each.skill and each.certainty >= ASKS_FROM]
    likely = (name for each in clauses for name, p in each.skills.items() if p >= WORTH_SHOWING)
    is_sure = len(chosen) == len(choices) and all(e.certainty >= ACTS_FROM for e in choices)
    # A large model knows more than the reader, so it may answer what might be talk.
    may_be_talk = any(each.skills[TALK] >= ASKS_FROM for each in clauses)
    return Converse(
        prompt,
        likely=(
            *(e.name for e, _ in maker.added.nearest(words, added)),
            *(e for e in (*chosen, *likely) if e != "recall"),
        ),
        forbidden=frozenset(n for n in forbidden - {*chosen} if _acts(n, maker)),
        doubtful=frozenset(
            n for n, e in skills.items() if e.effect == "changes" and not is_for_now
        ),
        is_order=bool(orders) or not clauses,
        expected=tuple(chosen) if is_sure else (),
        clauses=max(1, len(clauses)),
        unless_a_tool_ran="" if may_be_talk or maker.situation.facts_on(words) else refusal,
        length=length_of(clauses[-1]) if clauses else "sentence",
    )


def _acts(name: str, maker: StepMaker) -> bool:
    return name in maker.situation.skills and maker.situation.skills[name].effect != "reads"
