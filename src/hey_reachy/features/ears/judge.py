"""The second stage of a wake. Its figures were chosen on the tuning half of the rooms benchmark."""

from dataclasses import dataclass

import numpy as np

from hey_reachy.features.ears.audio import loud_power
from hey_reachy.features.ears.recogniser import Recogniser, VoskRecogniser
from hey_reachy.features.ears.spotter import Candidate, Found

# Shares of the phrase's power. A phrase that is no louder than the talk before it is that talk.
NOISY_ROOM = (1 / 20, 1 / 4)
NOISE_ALLOWANCE = 1.5  # other sound makes Whisper doubt the right words too
DOUBTFUL = (-6.0, 2.0)
VOSK_WEIGHT, VOSK_EVEN_LEAD, VOSK_LEADS = 0.5, 1.0, (-10.0, 20.0)


@dataclass(frozen=True)
class Judge:
    recogniser: Recogniser
    vosk: VoskRecogniser

    def evidence(self, call: Candidate) -> float:
        """Above zero, the phrase was more likely said than not."""
        evidence = self.recogniser.evidence(call)
        if call.found is not Found.PHRASE or self.recogniser is self.vosk:
            return evidence
        noise = call.background / max(loud_power(call.samples), 1e-12)
        if NOISY_ROOM[0] < noise < NOISY_ROOM[1]:
            evidence += NOISE_ALLOWANCE
        # Vosk is slow, and it has no fair rival to a word that it does not know.
        if DOUBTFUL[0] < evidence < DOUBTFUL[1] and not call.phrase.has_coined_name:
            lead = float(np.clip(self.vosk.lead(call), *VOSK_LEADS))
            evidence += VOSK_WEIGHT * (lead - VOSK_EVEN_LEAD)
        return evidence
