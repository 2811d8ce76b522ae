"""Dances, under the names that Pollen's conversation app gives them."""

import random
import threading
import time
from dataclasses import dataclass
from functools import partial

import numpy as np
from reachy_mini_dances_library import DanceMove
from reachy_mini_dances_library.collection.dance import AVAILABLE_MOVES
from strands import ToolContext

from hey_reachy.devices.body.mover import Mover
from hey_reachy.devices.player.player import Player
from hey_reachy.devices.robot.moves import Move, Pose, pose_rows, travel_seconds
from hey_reachy.skills.built_in import SkillGroup, built_in, wake_over
from hey_reachy.skills.result import Motion, Result, Sentence
from hey_reachy.skills.skill import SlotReader
from hey_reachy.words.locale import result_words

FRAMES_A_SECOND = 50
MOST_REPEATS = 5
MUSIC_SECONDS = 30.0


def dance_names() -> list[str]:
    return sorted(AVAILABLE_MOVES)


def dance_move(name: str, repeat: int) -> Move:
    dance = DanceMove(name)
    times = np.linspace(0, dance.duration, round(dance.duration * FRAMES_A_SECOND), endpoint=False)
    once = pose_rows(*zip(*map(dance.evaluate, times), strict=True))
    poses = np.tile(once, (repeat, 1))
    return Move(np.arange(len(poses)) * times[1], poses, eased=False)


def on_the_beat(steps: Move, beat_at: float, period: float, held: Pose) -> Move:
    """It travels to its first pose until a beat comes, and goes on at the music's tempo."""
    own = steps.facing_as(held)
    least = max(travel_seconds(held, own.at(0)), period / 2)
    lead = least + (beat_at - time.monotonic() - least) % period
    times = lead + own.times * period * DanceMove.default_bpm / 60
    return Move(np.append(0, times), np.vstack([held, own.poses]), eased=False)


class Danced(Motion):
    move: str


@dataclass(eq=False)
class DanceSkills(SkillGroup):
    table = "dances"
    body: Mover
    player: Player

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
        if self.player.now and not self.player.is_paused:
            self._dance_to_the_music(name, wake_over(tool_context))
        else:
            steps = dance_move(name, min(max(repeat, 1), MOST_REPEATS))
            self.body.play(steps.facing_as, wake_over(tool_context), come_back=True)
        return Danced(move=name)

    def _dance_to_the_music(self, name: str, cancel: threading.Event) -> None:
        """It finds the beat anew for each round, as speech may have paused the music."""
        until, steps = time.monotonic() + MUSIC_SECONDS, dance_move(name, 2)
        with self.player.danced_to():
            while self.player.now and time.monotonic() < until and not cancel.wait(0.05):
                if beat := self.player.beat():
                    self.body.play(partial(on_the_beat, steps, *beat), cancel, come_back=True)

    # A move ends with its wake, which the request to stop has already interrupted.
    @built_in(effect="reads", is_open_to_guests=True)
    def stop_dance(self) -> Result:
        """Make sure that no dance is playing."""
        return Sentence(words=result_words("no_dance"), is_spoken=False)
