"""Finds what has come due, from each timer's rule. docs/timers.md explains the wrong clocks."""

from hey_reachy.abilities.timers.store import MOST_TIMERS, Ring, Stored, Timers
from hey_reachy.abilities.timers.timer import Timer

SHORTLY_SECONDS = 600.0  # one that came due this long before the start still rings
LATEST_SECONDS = 3600.0  # and one that a sleeping laptop, or a clock that was set, passed over
STEP_SECONDS = 60.0  # a clock that moves by more has been set
SETTLE_SECONDS = 30.0  # and is believed once it has stayed so for this long
SET_BACK_SECONDS = 3 * 3600.0  # a ring that a believed clock has further ahead was a false one
PAST_SECONDS = 86_400.0
MOST_RUNG = 8


class Clockwork:
    """One thread ticks it."""

    def __init__(self, timers: Timers) -> None:
        self._timers, self._clock = timers, timers.clock
        self._started = self._ticked = self._set_at = self._clock.steady()
        self._believed = self._offset = self._clock.offset()
        self._started_by_the_wall = self._clock.wall()
        self._landed = 0.0  # the earliest wall time to which the clock may have been set
        self._past_since: dict[str, float] = {}
        self._reviewed: object = None

    def tick(self) -> float:
        """Returns the seconds until the next one is due."""
        self._watch_the_clock()
        stored, now = self._timers.stored(), self._clock.wall()
        # A rule takes time to work through, so it is left alone until something has changed.
        occasion = (id(stored), self._set_at, self._has_settled, self._ticked // SETTLE_SECONDS)
        if occasion != self._reviewed or self._next_in() <= 0 or self._timers.is_unsaved:
            self._review(trial := stored.model_copy(), now)
            if trial != stored or self._timers.is_unsaved:
                self._timers.note(lambda each: self._review(each, now))
            self._reviewed = occasion
        return self._next_in()

    def _next_in(self) -> float:
        running = (each for each in self._timers.stored().timers if each.paused_seconds is None)
        return min(map(self._timers.seconds_left, running), default=PAST_SECONDS)

    def _watch_the_clock(self) -> None:
        steady, offset = self._clock.steady(), self._clock.offset()
        if abs(offset - self._offset) > STEP_SECONDS:
            self._set_at, self._landed = steady, self._ticked + offset
        self._ticked, self._offset = steady, offset
        if self._is_believed or self._has_settled:
            self._believed = offset

    @property
    def _is_believed(self) -> bool:
        return abs(self._offset - self._believed) <= STEP_SECONDS

    @property
    def _has_settled(self) -> bool:
        return self._ticked >= self._set_at + SETTLE_SECONDS

    def _review(self, stored: Stored, now: float) -> None:
        """It gives `stored` new lists, and changes nothing that is in the old ones."""
        ringing = [e if self._reviewed else self._after_a_start(e) for e in stored.ringing]
        timers, past = [], []
        for old in (*stored.timers, *stored.past):
            timer, ring, goes_on = self._reviewed_one(old, now, is_past=old in stored.past)
            if ring:
                earlier = (timer.id, ring.is_missed)
                ringing = [*(e for e in ringing if (e.timer.id, e.is_missed) != earlier), ring]
            if goes_on:
                timers.append(timer)
            elif not timer.is_steady(self._clock):
                past.append(timer)
        since = self._past_since = {e.id: self._past_since.get(e.id, self._ticked) for e in past}
        stored.past = [e for e in past if self._ticked < since[e.id] + PAST_SECONDS][:MOST_TIMERS]
        stored.timers, stored.ringing = timers, ringing[-MOST_TIMERS:]

    def _after_a_start(self, ring: Ring) -> Ring:
        latest = SHORTLY_SECONDS if ring.timer.calls else LATEST_SECONDS
        is_stale = -self._timers.seconds_left(ring.timer) > latest
        return ring.model_copy(update={"is_missed": True}) if is_stale else ring

    def _reviewed_one(
        self, old: Timer, now: float, *, is_past: bool
    ) -> tuple[Timer, Ring | None, bool]:
        """The timer as it is from now on, its ring, and whether it has a later one."""
        if old.paused_seconds is not None:
            return old, None, True
        timer, is_steady = old.as_of_now(self._clock), old.is_steady(self._clock)
        if timer.first_due is None:  # an earlier release stored it
            first = timer.repeat and next((at for at in timer.rings(now) if at > now), None)
            timer = timer.model_copy(update={"first_due": min(timer.due, first or timer.due)})
        # A ring that lies far ahead was a false one, so it is owed again. It is forgotten only
        # as the clock comes up to it, because this clock may be the wrong one, and leap past it.
        ahead = now + SET_BACK_SECONDS
        rung = [at for at in timer.rung if is_past or not (max(now, timer.due - 1) < at < ahead)]
        spent = [at for at in rung if at < ahead or not self._has_settled]
        latest, following = _around(timer, now, [] if is_steady else spent)
        ring, missed = None, timer.missed
        if latest is not None and (is_steady or latest not in rung):
            is_leapt_over = not self._is_believed and latest < self._landed
            is_long_over = not self._has_settled and now - timer.due > PAST_SECONDS
            if not is_steady and (is_leapt_over or (is_long_over and not is_past)):
                return old, None, not is_past  # the clock may be wrong, and may leap back
            running_for = max(self._ticked - self._started, now - self._started_by_the_wall)
            patience = 0 if timer.calls else min(running_for, LATEST_SECONDS)
            is_missed = now - latest > max(SHORTLY_SECONDS, patience)
            if not (is_missed and missed == latest):
                own = timer.model_copy(update={"due": latest}).held_steady(self._clock)
                ring = Ring(timer=own, is_missed=is_missed)
            rung, missed = (rung, latest) if is_missed else ([*rung, latest][-MOST_RUNG:], missed)
        notes = {"due": following or timer.due, "rung": rung, "missed": missed}
        if is_steady and not (ring or self._is_believed):
            return old, None, True  # after a reboot, its `due` is all that counts
        timer = timer.model_copy(update=notes)
        if ring and following and timer.is_a_length:
            timer = timer.held_steady(self._clock)
        return timer, ring, following is not None


def _around(timer: Timer, now: float, rung: list[float]) -> tuple[float | None, float | None]:
    """Its last ring by now, and its next one that has not rung."""
    latest = None
    for at in timer.rings(near=now):
        if at <= now:
            latest = at
        elif at not in rung:
            return latest, at
    return latest, None
