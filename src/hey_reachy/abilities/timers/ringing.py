"""What rings now, and the changes to the timers that the voice and the page both make."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from hey_reachy.abilities.timers import talk
from hey_reachy.abilities.timers.store import Ring, Stored, Timers
from hey_reachy.abilities.timers.timer import Timer
from hey_reachy.core.storage import StorageUnavailable
from hey_reachy.pipeline.undo.last_change import LastChange
from hey_reachy.words.locale import result_words
from hey_reachy.words.wording import some_of

SNOOZABLE_SECONDS = 300  # after its ring has ended


class Ringing:
    """A ring stays in the file until it is ended, so that it outlasts a crash."""

    def __init__(self, timers: Timers) -> None:
        self._timers = timers
        self._begun: set[str] = set()
        self._told: set[str] = set()
        self._ended: tuple[float, list[Timer]] = (0.0, [])
        self.is_noticed = True
        """False from a reminder's sentence until someone dismisses it."""

    @property
    def _rings(self) -> list[Ring]:
        try:
            return self._timers.stored().ringing
        except StorageUnavailable:  # the file has never been read, and the clockwork says why
            return []

    @property
    def now(self) -> list[Timer]:
        """Those for which the bell sounds. A reminder has it only until its sentence begins."""
        rings = (each for each in self._rings if not (each.is_missed or each.timer.calls))
        return [e.timer for e in rings if _has_a_bell(e) or e.id not in self._begun]

    @property
    def lately(self) -> list[Timer]:
        """Those that can still be snoozed."""
        present = [each.timer for each in self._rings if not each.is_missed]
        at, timers = self._ended  # read last, because another thread may be ending a ring
        return present or timers * (self._timers.clock.steady() < at + SNOOZABLE_SECONDS)

    @property
    def untold(self) -> list[Ring]:
        return sorted((e for e in self._rings if e.id not in self._told), key=lambda e: e.is_missed)

    def begin_telling(self, ring: Ring) -> bool:
        """False if it was ended while its sentence waited."""
        known = {each.id for each in self._rings}
        self._begun, self._told = (self._begun | {ring.id}) & known, self._told & known
        if ring.timer.calls and not ring.is_missed:
            self._end([ring])  # before it runs, so that a crash never runs it twice
        else:
            self.is_noticed &= ring.is_missed or _has_a_bell(ring)
        return ring.id in known

    def end_telling(self, ring: Ring, *, is_whole: bool) -> None:
        """A sentence that was cut off is said again, unless a bell goes on in its place."""
        if _has_a_bell(ring):
            self._told = self._told | {ring.id}
        elif is_whole:
            self._end([ring])

    def dismiss(self) -> None:
        """A reminder that nobody has heard yet is still said."""
        self._end([each for each in self._rings if _has_a_bell(each) or each.id in self._begun])
        self.is_noticed = True

    def snooze(self, later: Sequence[Timer]) -> None:
        """The bell ends and they are set in one write, which a full disk does not stop."""
        rings = [each for each in self._rings if not each.is_missed]
        self._end(rings, [each.held_steady(self._timers.clock) for each in later])
        self._ended, self.is_noticed = (0.0, []), True

    def _end(self, rings: Sequence[Ring], later: Sequence[Timer] = ()) -> None:
        def work(stored: Stored) -> None:
            stored.ringing = [each for each in stored.ringing if each.id not in ids]
            stored.timers += later

        # This comes first, so that `lately` finds the ring at every moment.
        if heard := [each.timer for each in rings if not (each.is_missed or each.timer.calls)]:
            self._ended = (self._timers.clock.steady(), heard)
        if (ids := {each.id for each in rings}) or later:
            self._timers.note(work)


def _has_a_bell(ring: Ring) -> bool:
    return ring.timer.kind != "reminder" and not ring.is_missed


@dataclass(frozen=True)
class Keeping:
    """Changes the timers, for the voice and the page alike. Each change can be undone."""

    timers: Timers
    ringing: Ringing
    last_change: LastChange
    last_said: list[str] = field(default_factory=list)
    """The ids of those that were last changed or told, which "it" means."""

    def replace(self, old: Sequence[Timer], new: Sequence[Timer]) -> str:
        """Returns the ticket for Undo."""
        self.timers.replace(old, new)
        return self._offer_to_undo(old, new)

    def snooze(self, later: Sequence[Timer]) -> None:
        self.ringing.snooze(later)
        self._offer_to_undo([], later)

    def _offer_to_undo(self, old: Sequence[Timer], new: Sequence[Timer]) -> str:
        self.last_said[:] = [timer.id for timer in new]

        def take_back() -> str:
            """What has rung since is not brought back to ring again."""
            rings = {each.id: each.rung for each in self.timers.all()}
            rang = {e.id for e in new if e.id not in rings or (old and rings[e.id] != e.rung)}
            if rang == {each.id for each in (*old, *new)}:
                return ""
            back = [each for each in old if each.id not in rang]
            gone = [each for each in new if each.id not in rang]
            self.timers.replace(gone, back)
            key = "timers_back" if back else "timers_cancelled"
            return result_words(key, names=some_of(talk.told_apart(back or gone)))

        return self.last_change.offer(take_back)
