"""One stopwatch. It is kept in a file, so that it runs on while the assistant does not."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, FiniteFloat

from hey_reachy.abilities.timers.timer import Clock
from hey_reachy.core.storage import Document
from hey_reachy.skills.built_in import SkillGroup, built_in
from hey_reachy.skills.result import Result
from hey_reachy.words.lengths import spoken_length
from hey_reachy.words.locale import result_words

Action = Literal["start", "pause", "resume", "stop", "restart", "tell"]
State = Literal["unused", "running", "paused", "stopped"]
_STATE_AFTER: dict[str, State] = {"pause": "paused", "stop": "stopped"}


class _Stored(BaseModel):
    version: Literal[1] = 1
    state: State = "unused"
    seconds: FiniteFloat = 0
    """What it showed when the clocks read `wall` and `steady`."""
    wall: FiniteFloat = 0
    steady: FiniteFloat = 0
    era: str = ""


class StopwatchRead(Result):
    outcome: str
    seconds: float

    @property
    def text(self) -> str:
        length = spoken_length(self.seconds) or result_words("stopwatch_zero")
        return result_words(f"stopwatch_{self.outcome}", length=length)


class Stopwatch(SkillGroup):
    table = "timers"

    def __init__(self, folder: Path, clock: Clock, *, dry_run: bool = False) -> None:
        self._clock = clock
        self._document = Document(folder / "stopwatch.v1.json", _Stored, dry_run=dry_run)

    @built_in(effect="changes", comes_with="set_timer", repeatable=False, takes={"action": "way"})
    def stopwatch(self, action: Action) -> Result:
        """Work the stopwatch, or tell what it shows."""
        kept, clock = self._document.read(), self._clock
        is_idle = kept.state in ("unused", "stopped")
        is_afresh = action == "restart" or (action == "start" and is_idle)
        state = kept.state if action == "tell" else _STATE_AFTER.get(action, "running")
        if kept.state in (state, "unused") and not is_afresh:
            return StopwatchRead(outcome=kept.state, seconds=self._seconds(kept))
        with self._document.editing() as kept:
            kept.seconds, kept.state = 0 if is_afresh else self._seconds(kept), state
            kept.wall, kept.steady, kept.era = clock.wall(), clock.steady(), clock.era
        return StopwatchRead(outcome="started" if is_afresh else state, seconds=kept.seconds)

    def _seconds(self, kept: _Stored) -> float:
        clock = self._clock
        since = clock.steady() - kept.steady if kept.era == clock.era else clock.wall() - kept.wall
        return kept.seconds + max(since, 0) * (kept.state == "running")
