import numpy as np

from hey_reachy.abilities.emotions.library import builtin_moves
from hey_reachy.devices.body.reach import Reach


def test_the_built_in_moves_are_a_dozen_and_within_reach():
    reach, moves = Reach(), builtin_moves()

    assert len(moves) == 12
    for name, move in moves.items():
        assert all(reach.allows(move.at(t)) for t in np.arange(0, move.duration, 0.02)), name
