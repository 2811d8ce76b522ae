"""Changes the timers, for the voice and the page alike. Each change can be undone."""

from collections.abc import Sequence
from dataclasses import dataclass

from hey_reachy.features.timers import talk
from hey_reachy.features.timers.ringing import Ringing
from hey_reachy.features.timers.store import Timers
from hey_reachy.features.timers.timer import Timer
from hey_reachy.features.undo.last_change import LastChange
from hey_reachy.language.locale import result_words
from hey_reachy.language.wording import some_of


@dataclass(frozen=True)
class Keeping:
    timers: Timers
    ringing: Ringing
    last_change: LastChange

    def replace(self, old: Sequence[Timer], new: Sequence[Timer]) -> str:
        """Returns the ticket for Undo."""
        self.timers.replace(old, new)
        return self._offer_to_undo(old, new)

    def snooze(self, later: Sequence[Timer]) -> None:
        self.ringing.snooze(later)
        self._offer_to_undo([], later)

    def _offer_to_undo(self, old: Sequence[Timer], new: Sequence[Timer]) -> str:
        def take_back() -> str:
            """What has rung since is not brought back to ring again."""
            present = {each.id: each for each in self.timers.all()}
            rang = {
                e.id for e in new if e.id not in present or (old and present[e.id].rung != e.rung)
            }
            if rang == {each.id for each in (*old, *new)}:
                return ""
            back = [each for each in old if each.id not in rang]
            gone = [each for each in new if each.id not in rang]
            self.timers.replace(gone, back)
            key = "timers_back" if back else "timers_cancelled"
            return result_words(key, names=some_of(talk.told_apart(back or gone)))

        return self.last_change.offer(take_back)
