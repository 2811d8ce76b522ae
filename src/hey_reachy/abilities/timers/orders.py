"""The tool that keeps an order for later. It is listed and cancelled as a timer is."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from hey_reachy.abilities.timers.binding import amended_time
from hey_reachy.abilities.timers.changes import scheduled
from hey_reachy.abilities.timers.ringing import Keeping
from hey_reachy.abilities.timers.talk import TimerSet
from hey_reachy.abilities.timers.timer import MOST_WORDS_CHARS, Timer
from hey_reachy.core.errors import require_short
from hey_reachy.pipeline.toolbox.stored_plans import Prepared, Preparer
from hey_reachy.skills.built_in import SkillGroup, built_in
from hey_reachy.skills.deed import Deed
from hey_reachy.skills.plan import Arguments, Ask, Call, Steps
from hey_reachy.skills.result import NotDone, Question
from hey_reachy.skills.wording import Wording
from hey_reachy.words.locale import result_words
from hey_reachy.words.moments import TimeWords, Unclear, UnknownTime, time_words
from hey_reachy.words.repeats import Sun
from hey_reachy.words.spans import HOUR

_SUN = re.compile(r"(?i)\bsun ?(rise|set)\b")


@dataclass(frozen=True)
class Order:
    given: Arguments
    when: TimeWords
    sun: str

    def __str__(self) -> str:
        return self.sun or str(self.when)


@dataclass(eq=False)
class OrderSkills(SkillGroup):
    table = "orders"
    keeping: Keeping
    preparer: Preparer
    whereabouts: Callable[[], tuple[float, float] | None]

    def _bind(self, wording: Wording) -> Steps:
        """Only for an answer or a correction. The planner makes the first call."""
        attempts = [wording.known["when"], wording.words("time", "new_time", answers="when")]
        return (Call("do_later", wording.known | {"when": amended_time(attempts)}),)

    def _store(self, order: Order) -> Deed:
        calls = [Call(each["tool"], each["arguments"]) for each in order.given["calls"]]
        plan = self.preparer.prepared(calls)
        if isinstance(plan, Question):
            return Deed.giving(Question(ask=replace(plan.ask, when=order.given["when"])))
        if not isinstance(plan, Prepared):
            return Deed.giving(plan)
        words = result_words("reminder_to", words=plan.words)
        blank = Timer(due=0, kind="reminder", reminder=words, calls=plan.calls)
        try:
            timer = self._scheduled(blank, order)
        except Unclear as question:
            asked = result_words("order_question", deed=plan.words, question=question)
            return Deed.giving(Question(ask=Ask(asked, Call("do_later", order.given), "when")))
        if not timer:
            return Deed.giving(NotDone(words=result_words("no_sun")))
        storing = partial(self.keeping.replace, [], [timer])
        deed = Deed.giving(TimerSet(timers=[timer]), storing)
        return replace(deed, things=plan.things, words=f"{plan.words} {order.given['when']}")

    def _scheduled(self, blank: Timer, order: Order) -> Timer | None:
        now, when = datetime.now(), order.when
        if not order.sun:
            return scheduled(blank, when, now)
        if not (place := self.whereabouts()):
            return None
        sun = Sun.model_validate({"event": order.sun, "latitude": place[0], "longitude": place[1]})
        # Noon stands in for it until the day is known.
        timer = scheduled(blank, when, datetime.combine(now, datetime.min.time()) + 11 * HOUR)
        if timer.repeat:
            later = timer.changed(repeat=timer.repeat.changed(sun=sun)).following(now)
            return later[0] if later else None
        times = (sun.on((timer.at + 24 * HOUR * n).date()) for n in (0, 1))
        return next((timer.changed(due=at.timestamp()) for at in times if at and at > now), None)

    @built_in(
        is_typed=True,
        reach=_store,
        effect="changes",
        repeatable=False,
        comes_with="set_timer",
        yields=True,
        bind=_bind,
        undo=lambda _: Call("cancel_timer", {"which": result_words("newest")}),
    )
    def do_later(self, when: str, words: str, calls: list[dict[str, Any]]) -> Order:
        """Keep some calls, and run them later.

        Args:
            when: in words, such as in 10 minutes or every day at sunset
            words: what they do
            calls: each with its tool and its arguments
        """
        require_short(MOST_WORDS_CHARS, when=when)
        sun = found[0].lower().replace(" ", "") if (found := _SUN.search(when)) else ""
        if not (time := time_words(_SUN.sub("noon", when))) or time.is_past:
            raise UnknownTime(when)
        return Order({"when": when, "words": words, "calls": calls}, time, sun)
