"""Dances, under the names that Pollen's conversation app gives them."""

import random
from dataclasses import dataclass

from strands import ToolContext

from hey_reachy.features.body.mover import Mover
from hey_reachy.features.dances.library import dance_move, dance_names
from hey_reachy.language.locale import result_words
from hey_reachy.skills.result import Motion, Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.skills.stopping import wake_over
from hey_reachy.skills.toolbox import built_in

MOST_REPEATS = 5


class Danced(Motion):
    move: str


@dataclass(eq=False)
class DanceSkills:
    body: Mover

    @property
    def slots(self) -> dict[str, SlotReader]:
        return {"dance": {name.replace("_", " "): name for name in dance_names()}.get}

    @built_in(effect="moves", takes={"repeat": "amount"})
    def dance(self, tool_context: ToolContext, move: str = "random", repeat: int = 1) -> Result:
        """Dance.

        Args:
            move: a dance's name, default random
            repeat: 1 to 5, default 1
        """
        name = "_".join(move.lower().split())
        name = random.choice(dance_names()) if name in ("", "random") else name
        if name not in dance_names():
            raise ValueError(f"There is no dance {move[:40]!r}. Valid: {', '.join(dance_names())}.")
        steps = dance_move(name, min(max(repeat, 1), MOST_REPEATS))
        self.body.play(steps.facing_as, wake_over(tool_context), come_back=True)
        return Danced(move=name)

    # A move ends with its wake, which the request to stop has already interrupted.
    @built_in(effect="reads", is_open_to_guests=True)
    def stop_dance(self) -> Result:
        """Make sure that no dance is playing."""
        return Sentence(words=result_words("no_dance"), is_spoken=False)
