"""What the listener needs from a speech model, and Vosk as the lighter one."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from hey_reachy.devices.ears.audio import Samples, loud_power, samples_in
from hey_reachy.devices.ears.kaldi import VoskModel
from hey_reachy.devices.ears.spotter import Candidate

LEAD_IN_SECONDS = 0.2
PHRASE_SLACK_SECONDS = 0.05
# The figures of a likelihood that move `evidence` by one.
VOSK_LIKELIHOOD_SCALE = 3.0
VOSK_EVEN_ODDS = -1.0
# Shares of the phrase's power. A phrase that is no louder than the talk before it is that talk.
NOISY_ROOM = (1 / 20, 1 / 4)
NOISE_ALLOWANCE = 1.5  # other sound makes Whisper doubt the right words too
DOUBTFUL = (-6.0, 2.0)
VOSK_WEIGHT, VOSK_EVEN_LEAD, VOSK_LEADS = 0.5, 1.0, (-10.0, 20.0)


@dataclass(frozen=True)
class Transcript:
    text: str = ""
    is_unsure: bool = False
    rivals: tuple[tuple[str, float], ...] = ()
    """Other words that fit the sound nearly as well, with their log odds against `text`."""


class Recogniser(Protocol):
    name: str

    def evidence(self, candidate: Candidate) -> float:
        """The second stage of a wake. Above zero, the phrase was more likely said than not."""

    def transcribe(self, samples: Samples, opening: Candidate | None = None) -> Transcript:
        """The words of up to 30 s of speech, after the `opening` with which it begins."""


class VoskRecogniser:
    name = "Vosk"

    def __init__(self, model: VoskModel) -> None:
        self._model = model

    def evidence(self, candidate: Candidate) -> float:
        if not candidate.is_whole:
            return -np.inf
        return (self.lead(candidate) - VOSK_EVEN_ODDS) / VOSK_LIKELIHOOD_SCALE

    def lead(self, candidate: Candidate) -> float:
        """How much better the phrase fits the sound than any other words do. It takes 0.6 s."""
        samples = _with_lead_in(candidate.samples)
        as_phrase = self._model.read(samples, candidate.phrase.grammar)
        if not candidate.phrase.is_in(as_phrase.text):
            return -np.inf
        return as_phrase.log_likelihood - self._model.read(samples).log_likelihood

    def transcribe(self, samples: Samples, opening: Candidate | None = None) -> Transcript:
        # A cut in the sound would leave half a syllable, so the phrase is dropped as words.
        start = LEAD_IN_SECONDS + opening.phrase_end + PHRASE_SLACK_SECONDS if opening else 0.0
        words = self._model.read(_with_lead_in(samples)).words
        return Transcript(
            " ".join(word.text for word in words if (word.start + word.end) / 2 > start)
        )


def _with_lead_in(samples: Samples) -> Samples:
    return np.pad(samples, (samples_in(LEAD_IN_SECONDS), 0))


@dataclass(frozen=True)
class Judge:
    """The second stage of a wake. Its figures come from the tuning half of the rooms benchmark."""

    recogniser: Recogniser
    vosk: VoskRecogniser

    def evidence(self, call: Candidate) -> float:
        evidence = self.recogniser.evidence(call)
        if not call.is_whole or self.recogniser is self.vosk:
            return evidence
        noise = call.background / max(loud_power(call.samples), 1e-12)
        if NOISY_ROOM[0] < noise < NOISY_ROOM[1]:
            evidence += NOISE_ALLOWANCE
        # Vosk is slow, and it has no fair rival to a word that it does not know.
        if DOUBTFUL[0] < evidence < DOUBTFUL[1] and not call.phrase.has_coined_name:
            lead = float(np.clip(self.vosk.lead(call), *VOSK_LEADS))
            evidence += VOSK_WEIGHT * (lead - VOSK_EVEN_LEAD)
        return evidence
