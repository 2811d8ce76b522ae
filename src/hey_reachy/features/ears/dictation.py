"""Takes down one request, from the wake phrase or a question until the speech ends."""

from dataclasses import dataclass

import numpy as np

from hey_reachy.core.errors import AssistantError, TooLong
from hey_reachy.features.ears.audio import Samples, samples_in
from hey_reachy.features.ears.cleaning import without_background
from hey_reachy.features.ears.end_of_speech import SpeechTracker, pause_needed
from hey_reachy.features.ears.phrase import Phrase
from hey_reachy.features.ears.spotter import Candidate
from hey_reachy.features.ears.transcriber import MARGIN_SECONDS, Transcriber
from hey_reachy.features.ears.transcript import Transcript
from hey_reachy.features.ears.voice_activity import FRAME_SECONDS

WAIT_FOR_SPEECH_SECONDS = 5.0
LONGEST_REQUEST_SECONDS = 60.0
PHRASE_TAIL_SECONDS = 0.15  # the voice model lags by this much
ONE_BREATH_SECONDS = 0.45
SURE_PAUSE_SECONDS = 1.5  # where the sound ends after this much silence, the speech had ended
# Transcribing starts this far into a pause, so the words are ready when the pause proves final.
HEAD_START_SECONDS = 0.15


class EndNotHeard(AssistantError):
    apology = "Sorry, I didn't hear the end of that, so I did nothing."


@dataclass(frozen=True, eq=False)
class Heard:
    text: str
    """Empty when there were no words."""
    seconds_ago: float
    """How long ago the speech ended."""
    samples: Samples
    follow_up: bool
    refusal: AssistantError | None = None
    """Set where the end of the speech was not heard. There is then no text."""
    is_unsure: bool = False
    rivals: tuple[str, ...] = ()


@dataclass(frozen=True)
class Patience:
    usual_request_seconds: float
    """Whoever speaks for longer is dictating, and gets twice the pause."""
    end_pause_seconds: float


class Dictation:
    def __init__(
        self, transcriber: Transcriber, phrase: Phrase, patience: Patience, call: Candidate | None
    ) -> None:
        """With no `call`, this is a follow-up."""
        self._transcriber = transcriber
        self._phrase = phrase
        self._patience = patience
        self._call = call
        self._start = call.phrase_end if call else 0.0
        self._background = call.background if call else 0.0
        self._speech = SpeechTracker(self._start + PHRASE_TAIL_SECONDS, self._background)
        self._samples = np.zeros(0, np.float32)
        self._words, self._words_until = Transcript(), 0.0

    def feed(self, block: Samples) -> Heard | None:
        speech = self._speech
        self._take(block)
        if speech.began is None:
            wait = min(WAIT_FOR_SPEECH_SECONDS, self._patience.usual_request_seconds)
            return self.finish() if speech.now - self._start >= wait else None
        if speech.ended - speech.began >= LONGEST_REQUEST_SECONDS:
            return self._refused(
                TooLong(f"The speech went on for {LONGEST_REQUEST_SECONDS:.0f} s.")
            )
        # Transcribing a long request at each breath would fall behind the microphone.
        is_long = speech.ended - speech.began > self._patience.usual_request_seconds
        if speech.silence < (
            2 * self._patience.end_pause_seconds if is_long else HEAD_START_SECONDS
        ):
            return None
        words = self._words_so_far().text
        if speech.silence < pause_needed(words, self._patience.end_pause_seconds):
            return None
        if not words:  # a cough, or the phrase once more
            speech.forget()
            return None
        return self.finish()

    def finish(self) -> Heard:
        speech = self._speech
        if speech.began is not None and speech.silence < min(
            self._patience.end_pause_seconds, SURE_PAUSE_SECONDS
        ):
            return self._refused(EndNotHeard("The sound broke off in the middle of a request."))
        words = Transcript() if speech.began is None else self._words_so_far()
        ago, is_follow_up = speech.silence if words.text else 0.0, self._call is None
        return Heard(
            words.text, ago, self._samples, is_follow_up, None, words.is_unsure, words.rivals
        )

    def _refused(self, refusal: AssistantError) -> Heard:
        return Heard("", 0.0, self._samples, self._call is None, refusal)

    def _take(self, block: Samples) -> None:
        if not len(self._samples):  # put off until now, so as not to delay the listening cue
            self._transcriber.activity.reset()
            block = np.concatenate([self._call.samples, block]) if self._call else block
        self._samples = np.concatenate([self._samples, block])
        for probability, power in self._transcriber.activity.frames(block):
            self._speech.feed(FRAME_SECONDS, probability, power)

    def _words_so_far(self) -> Transcript:
        began, ended = self._speech.began or 0.0, self._speech.ended
        if ended > self._words_until:
            opening = self._call if began - self._start < ONE_BREATH_SECONDS else None
            first = 0 if opening else samples_in(began - MARGIN_SECONDS)
            spoken = self._samples[first : samples_in(ended + MARGIN_SECONDS)]
            words = self._transcriber.words_in(
                without_background(spoken, self._background), opening
            )
            text, *rivals = map(self._phrase.removed_from_start, (words.text, *words.rivals))
            self._words = Transcript(text, words.is_unsure and bool(text), tuple(rivals))
            self._words_until = ended
        return self._words
