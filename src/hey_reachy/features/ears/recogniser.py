"""What the listener needs from a speech model, and Vosk as the lighter one."""

from typing import Protocol

import numpy as np

from hey_reachy.features.ears.audio import Samples, samples_in
from hey_reachy.features.ears.kaldi import VoskModel
from hey_reachy.features.ears.spotter import Candidate, Found
from hey_reachy.features.ears.transcript import Draft

LEAD_IN_SECONDS = 0.2
PHRASE_SLACK_SECONDS = 0.05
# The figures of a likelihood that move `evidence` by one.
VOSK_LIKELIHOOD_SCALE = 3.0
VOSK_EVEN_ODDS = -1.0


class Recogniser(Protocol):
    name: str

    def evidence(self, candidate: Candidate) -> float:
        """The second stage of a wake. Above zero, the phrase was more likely said than not."""

    def transcribe(self, samples: Samples, opening: Candidate | None = None) -> Draft:
        """The words of up to 30 s of speech, after the `opening` with which it begins."""


class VoskRecogniser:
    name = "Vosk"

    def __init__(self, model: VoskModel) -> None:
        self._model = model

    def evidence(self, candidate: Candidate) -> float:
        if candidate.found is not Found.PHRASE:
            return -np.inf
        return (self.lead(candidate) - VOSK_EVEN_ODDS) / VOSK_LIKELIHOOD_SCALE

    def lead(self, candidate: Candidate) -> float:
        """How much better the phrase fits the sound than any other words do. It takes 0.6 s."""
        samples = _with_lead_in(candidate.samples)
        as_phrase = self._model.read(samples, candidate.phrase.grammar)
        if not candidate.phrase.is_in(as_phrase.text):
            return -np.inf
        return as_phrase.log_likelihood - self._model.read(samples).log_likelihood

    def transcribe(self, samples: Samples, opening: Candidate | None = None) -> Draft:
        # A cut in the sound would leave half a syllable, so the phrase is dropped as words.
        start = LEAD_IN_SECONDS + opening.phrase_end + PHRASE_SLACK_SECONDS if opening else 0.0
        words = self._model.read(_with_lead_in(samples)).words
        return Draft(" ".join(word.text for word in words if (word.start + word.end) / 2 > start))


def _with_lead_in(samples: Samples) -> Samples:
    return np.pad(samples, (samples_in(LEAD_IN_SECONDS), 0))
