"""Watches a model that calls tools itself: what it may not call, and when its turn is over.

In doubt it leaves the turn to the model, which costs only time.
"""

from collections import Counter
from collections.abc import Mapping

from hey_reachy.core.events import ToolUse
from hey_reachy.pipeline.wake.tool_log import ToolLog
from hey_reachy.skills.plan import Arguments, Converse
from hey_reachy.skills.skill import Skill
from hey_reachy.words.amounts import repeats_in
from hey_reachy.words.prompt import told
from hey_reachy.words.wording import plain_words


class Lead:
    def __init__(
        self, step: Converse, skills: Mapping[str, Skill], tools: ToolLog, *, ends_early: bool
    ) -> None:
        self.step, self._skills, self._tools, self._ends_early = step, skills, tools, ends_early
        self.ended = self.stuck = False
        self._began_at = self._round_began_at = len(tools.uses)
        self._wanted = Counter(step.expected)
        self._is_plain = bool(step.expected) and all(
            name in skills and skills[name].needs_no_model_to_report for name in step.expected
        )
        self._repeats = repeats_in(plain_words(step.prompt))
        self._held_back = self._repeated = self._warned = False

    def objection_to(self, name: str, arguments: Arguments) -> str:
        """What the model is told in place of a result. Empty if the call may go to the gate."""
        if name in self._skills and self._is_unasked(self._skills[name]):
            self._held_back = True
            return told("not_asked")
        allowed = max(1, self._wanted[name]) if self._is_plain else self.step.clauses
        allowed *= 1 if self._counts_itself(arguments) else self._repeats
        made = sum((use.name, use.input) == (name, arguments) for use in self._done())
        if self._ends_early and made >= allowed:
            self._repeated = True
            return told("already_done")
        return ""

    def ends_the_turn(self) -> bool:
        """After each round of calls: whether the request is met, or the model goes in circles."""
        uses, repeated = self._tools.uses[self._round_began_at :], self._repeated
        self._round_began_at, self._repeated = len(self._tools.uses), False
        all_worked = all(use.ok for use in uses)
        covered = self._ends_early and all_worked and self._is_covered()
        # Where words are owed, a model that repeats itself gets one chance to give them.
        self.stuck = repeated and self._warned and not covered
        self._warned |= repeated
        self.ended = covered or self.stuck or (repeated and self._is_plain)
        is_silent = uses and all_worked and all(self._skills[e.name].traits.is_silent for e in uses)
        is_task_over = self._is_task_done() and (self._held_back or self._ends_early)
        return bool(self.ended or is_silent or is_task_over)

    def _done(self) -> list[ToolUse]:
        return [use for use in self._tools.uses[self._began_at :] if use.ok]

    def _is_task_done(self) -> bool:
        return self._tools.has_done(self.step.only)

    def _is_unasked(self, skill: Skill) -> bool:
        has_read = any(self._skills[use.name].effect == "reads" for use in self._done())
        # After a question, only a result's text could have told the model to act.
        is_prompted = skill.effect != "reads" and has_read and not self.step.is_order
        return self._is_task_done() or is_prompted or skill.name in self.step.forbidden

    def _is_covered(self) -> bool:
        done = Counter[str]()
        for use in self._done():
            done[use.name] += self._repeats if self._counts_itself(use.input) else 1
        # A count may belong to a whole series, as in "look left and right three times".
        repeats = self._repeats if len(self._wanted) == 1 else 1
        return self._is_plain and all(done[name] >= n * repeats for name, n in self._wanted.items())

    def _counts_itself(self, arguments: Arguments) -> bool:
        """Whether one call holds all the repeats, as `nod(times=2)` does."""
        return not arguments or str(self._repeats) in map(str, arguments.values())
