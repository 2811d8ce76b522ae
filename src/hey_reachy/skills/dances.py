"""Dances and sleep, under the names that Pollen's conversation app gives them."""

import random
from dataclasses import dataclass

from strands import ToolContext, tool

from hey_reachy.body import gestures
from hey_reachy.body.dances import dance_move, dance_names
from hey_reachy.body.mover import Mover
from hey_reachy.skills.skill import SlotReader, skill
from hey_reachy.skills.stopping import wake_over

MOST_REPEATS = 5


@dataclass(eq=False)
class DanceTools:
    body: Mover

    @property
    def slots(self) -> dict[str, SlotReader]:
        return {"dance": {name.replace("_", " "): name for name in dance_names()}.get}

    @skill(effect="moves")
    @tool(context=True)
    def dance(self, tool_context: ToolContext, move: str = "random", repeat: int = 1) -> str:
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
        return f"Danced {name}."

    # A move ends with its wake, which the request to stop has already interrupted.
    @skill(effect="reads", say=lambda _: "")
    @tool
    def stop_dance(self) -> str:
        """Make sure that no dance is playing."""
        return "No dance is playing now."

    @skill(effect="reads", say=lambda _: "")
    @tool
    def stop_emotion(self) -> str:
        """Make sure that no emotion move is playing."""
        return "No emotion move is playing now."

    @skill(effect="moves")
    @tool(context=True)
    def sweep_look(self, tool_context: ToolContext) -> str:
        """Turn the whole body far left, far right and back. Takes no picture."""
        self.body.play(gestures.sweep, wake_over(tool_context))
        return "Swept left, right and back to the centre."

    @skill(effect="moves")
    @tool(context=True)
    def go_to_sleep(self, tool_context: ToolContext) -> str:
        """Lie down and switch the motors off, until the next request."""
        self.body.sleep(wake_over(tool_context))
        return "Asleep, with the motors off."
