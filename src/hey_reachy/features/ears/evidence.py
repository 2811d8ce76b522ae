"""Weighs Whisper's probabilities for a wake phrase. Above zero, the phrase was said.

The weights were chosen on the tuning half of the ears benchmark.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hey_reachy.features.ears.spotter import Found

LEAD_WEIGHT = 0.4  # a first word such as "hey" is easily misheard
UNPROMPTED_WEIGHT = 0.2
WORD_ENDING_WEIGHT = 0.5  # once "reach" is heard, "y" should need no prompt
CLEAR_SOUND_WEIGHT = 6.0
ALLOWANCE_FOR_WORDS = 4.2
ALLOWANCE_FOR_NAME = 6.5  # Whisper never expects a word that it has not met
MISSING_LEAD_PENALTY = 1.0


@dataclass(frozen=True, eq=False)
class TokenOdds:
    """Each field has one entry for each token of the phrase."""

    prompted: NDArray[np.float64]
    """Log probabilities, when the talk so far was full of the phrase."""
    unprompted: NDArray[np.float64]
    in_key: NDArray[np.bool_]
    inside_word: NDArray[np.bool_]

    def for_words(self, found: Found) -> float:
        penalty = 0.0 if found is Found.PHRASE else MISSING_LEAD_PENALTY
        return self._score(key_weight=1.0) + ALLOWANCE_FOR_WORDS - penalty

    def for_name(self) -> float:
        # Where "hey" is plain the sound is clear, so doubt about the name means another name.
        lead = self.unprompted[~self.in_key]
        clarity = float(np.exp(lead.sum())) if len(lead) else 0.0
        return self._score(1.0 + CLEAR_SOUND_WEIGHT * clarity) + ALLOWANCE_FOR_NAME

    def _score(self, key_weight: float) -> float:
        prompted = self.prompted @ np.where(self.in_key, key_weight, LEAD_WEIGHT)
        unprompted = self.unprompted @ (UNPROMPTED_WEIGHT + WORD_ENDING_WEIGHT * self.inside_word)
        return float(prompted + unprompted)
