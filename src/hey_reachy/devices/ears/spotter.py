"""The first stage of a wake: a cheap grammar that misses little, and is often wrong."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from hey_reachy.devices.ears.audio import (
    BLOCK_SECONDS,
    RATE,
    Samples,
    block_powers,
    last,
    loud_power,
)
from hey_reachy.devices.ears.kaldi import Decoder, Reading, VoskModel
from hey_reachy.devices.ears.phrase import MAX_WORDS, Phrase

FLOOR_SECONDS = 3.0
HOLD_SECONDS = 0.8
OVER_FLOOR = 2.0  # 3 dB
FAINTEST_POWER = 1e-9  # one step of a 16-bit sample
RECENT_SECONDS = 5.0
LEAD_SECONDS = 0.15
OVERLAP_SECONDS = 0.5
LEAST_BACKGROUND_SECONDS = 1.0
SECONDS_A_LETTER = 0.09
SLOW_SECONDS_A_LETTER = 0.11
# A decoder's memory, and the cost of its guesses, grow with its age.
LONGEST_DECODE_SECONDS = 20.0


class SoundGate:
    def __init__(self) -> None:
        self._powers: deque[float] = deque(maxlen=round(FLOOR_SECONDS / BLOCK_SECONDS))
        self._open_seconds = 0.0

    def feed(self, block: Samples) -> bool:
        """Return whether anything has lately risen above the floor."""
        # A band of 400 to 1,600 Hz, roughly: it holds the vowels, and neither hum nor hiss.
        band = np.diff(block.reshape(-1, 5).mean(axis=1))
        power = float(band @ band) / len(band)
        floor = max(FAINTEST_POWER, min(self._powers, default=0.0))
        self._powers.append(power)
        if power > OVER_FLOOR * floor:
            self._open_seconds = HOLD_SECONDS
        else:
            self._open_seconds -= BLOCK_SECONDS
        return self._open_seconds > 0

    @property
    def paused(self) -> bool:
        """Whether the last two blocks were 20 dB below the second before them."""
        recent = list(self._powers)[-10:]
        return max(recent[-2:]) < max(recent) / 100


@dataclass(frozen=True, eq=False)
class Candidate:
    phrase: Phrase
    samples: Samples
    """From just before the phrase until now."""
    phrase_end: float
    """Seconds into `samples`."""
    is_whole: bool
    """Whether the grammar stood by all of the phrase in the end, and not only by its key."""
    background: float
    """The power of the sound before the phrase, if that went on for a while."""

    @property
    def seconds_ago(self) -> float:
        return len(self.samples) / RATE - self.phrase_end


class Spotter:
    def __init__(self, model: VoskModel, phrase: Phrase) -> None:
        self._model = model
        self._phrase = phrase
        self._key = phrase.key
        self._grammar = phrase.grammar
        self._wait_seconds = phrase.key.letters * SECONDS_A_LETTER
        self._gate = SoundGate()
        self._recent: deque[Samples] = deque(maxlen=round(RECENT_SECONDS / BLOCK_SECONDS))
        self._decoder: Decoder | None = None
        self._guessed_at: float | None = None

    def reset(self) -> None:
        self._gate = SoundGate()
        self._recent.clear()
        self._decoder = self._guessed_at = None

    def feed(self, block: Samples) -> Candidate | None:
        self._recent.append(block)
        if not self._gate.feed(block) and self._guessed_at is None:
            self._decoder = None
            return None
        decoder = self._decoder
        if decoder is None:
            self._restart(OVERLAP_SECONDS)
            return None
        ended = decoder.feed(block)
        if self._guessed_at is None and not self._key.is_in(decoder.guess()):
            if ended or decoder.seconds > LONGEST_DECODE_SECONDS:
                self._restart(OVERLAP_SECONDS)
            return None
        self._guessed_at = self._guessed_at or decoder.seconds
        # The guess comes as the key begins. Wait for the rest of it, and for what follows:
        # "hey reach" may go on "for it".
        if decoder.seconds - self._guessed_at < self._wait_seconds and not self._gate.paused:
            return None
        span, recent = self._span(decoder.finish()), np.concatenate(self._recent)
        if span is None:
            self._restart(OVERLAP_SECONDS)
            return None
        start, end, is_whole = span
        samples = last(decoder.seconds - start + LEAD_SECONDS, recent)
        seconds_ago = decoder.seconds - end
        self._restart(min(OVERLAP_SECONDS, seconds_ago))
        phrase_end, before = len(samples) / RATE - seconds_ago, recent[: -len(samples)]
        return Candidate(self._phrase, samples, phrase_end, is_whole, _background_power(before))

    def _restart(self, overlap_seconds: float) -> None:
        self._guessed_at = None
        self._decoder = self._model.decoder(self._grammar)
        self._decoder.feed(last(overlap_seconds, np.concatenate(self._recent)))

    def _span(self, reading: Reading) -> tuple[float, float, bool] | None:
        """Where the phrase lies, and if it is whole. What the final reading lacks is estimated."""
        for part, is_whole in ((self._phrase, True), (self._key, False)):
            for first in reversed(range(len(reading.words))):
                for count in range(1, MAX_WORDS + 1):
                    words = reading.words[first : first + count]
                    if part.is_in(" ".join(word.text for word in words)):
                        missing = (self._phrase.letters - part.letters) * SLOW_SECONDS_A_LETTER
                        return words[0].start - missing, words[-1].end, is_whole
        return None


def _background_power(samples: Samples) -> float:
    """That of its louder moments. A short sound in a quiet room is no background."""
    powers = block_powers(samples)
    if len(powers) < LEAST_BACKGROUND_SECONDS / BLOCK_SECONDS:
        return 0.0
    return min(loud_power(samples), 10 * float(np.median(powers)))
