"""Sums up the wakes of an evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean, median
from typing import Any

from hey_reachy.core.events import Outcome, WakeFinished
from hey_reachy.evaluation.cases import Case


@dataclass(frozen=True)
class Result:
    case: Case
    wake: WakeFinished
    right: bool


def scores_of(results: Sequence[Result]) -> list[dict[str, Any]]:
    """A row for each kind, one for the requests that reached the model, and one for all."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.case.kind, []).append(result)
    asked = [result for result in results if result.wake.model_calls]
    rows = [*groups.items(), ("reached the model", asked), ("all", list(results))]
    return [_score(kind, group) for kind, group in rows if group]


def _score(kind: str, results: Sequence[Result]) -> dict[str, Any]:
    wakes = [result.wake for result in results]
    actions = [wake.first_action_ms for wake in wakes if wake.first_action_ms is not None]
    return {
        "kind": kind,
        "cases": len(results),
        "accuracy": round(mean(result.right for result in results), 3),
        "model_calls": round(mean(wake.model_calls for wake in wakes), 2),
        "first_action_ms": round(median(actions)) if actions else None,
        "wall_ms": round(median(wake.wall_ms for wake in wakes)),
        "hit_a_limit": sum(
            wake.outcome in (Outcome.BUDGET_EXCEEDED, Outcome.TIMED_OUT) for wake in wakes
        ),
    }
