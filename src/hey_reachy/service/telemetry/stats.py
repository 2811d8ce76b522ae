"""Counts wakes by day. It keeps no words."""

import math
import threading
from collections import Counter, deque
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from hey_reachy.core.errors import Notice, Unavailable
from hey_reachy.core.events import Event, Outcome, Stage, WakeFinished
from hey_reachy.core.storage import Document
from hey_reachy.core.threads import after

MOST_DAYS = 400
MOST_UNSAVED = 10_000  # wakes wait while the disk cannot be written
STEP = 1.1  # times are counted in steps of a tenth
SAVE_SECONDS = 1.0


class Day(BaseModel):
    outcomes: Counter[str] = Counter()
    first_ms: Counter[int] = Counter()
    """To the first move or sound."""
    wall_ms: Counter[int] = Counter()
    stages_ms: dict[str, Counter[int]] = {}
    model_calls: int = 0
    cost_usd: float = 0.0

    def count(self, wake: WakeFinished) -> None:
        self.outcomes[wake.outcome.value] += 1
        if wake.outcome != Outcome.DROPPED:
            self.wall_ms[_in_steps(wake.wall_ms)] += 1
        if wake.first_response_ms is not None:
            self.first_ms[_in_steps(wake.first_response_ms)] += 1
            for stage, ms in wake.stages_ms.items():
                self.stages_ms.setdefault(stage.value, Counter())[_in_steps(ms)] += 1
        self.model_calls += wake.model_calls
        self.cost_usd += wake.cost_usd


class _Stored(BaseModel):
    version: Literal[1] = 1
    days: dict[date, Day] = {}


class Stats:
    """An event subscriber."""

    def __init__(self, folder: Path) -> None:
        self._document = Document(folder / "stats.v1.json", _Stored)
        self._unsaved: deque[WakeFinished] = deque(maxlen=MOST_UNSAVED)
        self._notice = Notice()
        self._changing = threading.Lock()
        self._is_due = False

    def __call__(self, event: Event) -> None:
        if not isinstance(event, WakeFinished):
            return
        with self._changing:
            self._unsaved.append(replace(event, request="", reply="", tools=()))
            if not self._is_due:  # one write serves a flood
                self._is_due = True
                after(SAVE_SECONDS, self.save)

    def save(self) -> None:
        with self._changing:
            self._is_due = False
            if not self._unsaved:
                return
            try:
                with self._document.editing() as stored:
                    for wake in self._unsaved:
                        stored.days.setdefault(date.fromtimestamp(wake.ts), Day()).count(wake)
                    stored.days = dict(sorted(stored.days.items())[-MOST_DAYS:])
                self._unsaved.clear()
                self._notice.clear()
            except Unavailable as error:
                self._notice.warn(f"Wakes are not counted on disk. {error}")

    def rows(self, days: int) -> list[dict[str, Any]]:
        return [
            {
                "day": day.isoformat(),
                "wakes": counts.outcomes.total(),
                "outcomes": dict(counts.outcomes.most_common()),
                "first_ms_median": _quantile(counts.first_ms, 0.5),
                "wall_ms_median": _quantile(counts.wall_ms, 0.5),
                "wall_ms_95": _quantile(counts.wall_ms, 0.95),
                "stages_ms_median": {
                    stage.value: _quantile(counts.stages_ms[stage], 0.5)
                    for stage in Stage
                    if stage in counts.stages_ms
                },
                "model_calls": counts.model_calls,
                "cost_usd": round(counts.cost_usd, 6),
            }
            for day, counts in sorted(self._document.read().days.items())[-days:]
        ]


def _in_steps(ms: int) -> int:
    return round(math.pow(STEP, round(math.log(max(ms, 1), STEP))))


def _quantile(counts: Counter[int], share: float) -> int | None:
    left = share * counts.total()
    for ms in sorted(counts):
        if (left := left - counts[ms]) <= 0:
            return ms
    return None
