"""Answers a question on the home from its live state."""

from collections.abc import Sequence
from typing import Literal

from hey_reachy.features.home.client import States
from hey_reachy.features.home.layout import Entity
from hey_reachy.features.home.results import UNKNOWN, HomeState, Status
from hey_reachy.language.locale import Phrases, skill_table

Form = Literal["is", "any", "which", "count"]


def can_be(entity: Entity, state: str) -> bool:
    return not state or bool(entity.kinds & {*skill_table("home")["can_be"][state].split()})


def answer(entities: Sequence[Entity], states: States, state: str, form: Form) -> HomeState:
    statuses = [Status.of(each, states.get(each.id), in_detail=not state) for each in entities]
    if not state:
        return HomeState(statuses=statuses)
    counts_as = Phrases(skill_table("home")["counts_as"].get(state, state))
    unknown = [each for each in statuses if each.state in UNKNOWN]
    fitting = [each for each in statuses if each.state in counts_as]
    others = [each for each in statuses if each not in (*fitting, *unknown)]
    if form == "is":  # of all of them, so one that does not answer leaves it open
        verdict = False if others else None if unknown else True
        return HomeState(statuses=others or [*fitting, *unknown], answer=verdict)
    return HomeState(
        statuses=[*fitting, *unknown],
        answer=bool(fitting) if form == "any" and (fitting or not unknown) else None,
        count=len(fitting) if form == "count" and fitting else None,
        state=state * bool(others and not fitting),
    )
