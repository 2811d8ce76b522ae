"""Takes down one request, from the wake phrase or a question until the speech ends."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hey_reachy.core.errors import AssistantError, TooLong
from hey_reachy.devices.ears.audio import Samples, samples_in
from hey_reachy.devices.ears.end_of_speech import (
    FRAME_SECONDS,
    UNFINISHED_BELOW,
    WHOLE_FROM,
    SpeechTracker,
    pause_needed,
)
from hey_reachy.devices.ears.phrase import Phrase
from hey_reachy.devices.ears.recogniser import Transcript
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.ears.spotter import Candidate
from hey_reachy.devices.ears.transcriber import MARGIN_SECONDS, Transcriber

WAIT_FOR_SPEECH_SECONDS = 5.0
LONGEST_REQUEST_SECONDS = 60.0
PHRASE_TAIL_SECONDS = 0.15  # the voice model lags by this much
ONE_BREATH_SECONDS = 0.45
SURE_PAUSE_SECONDS = 1.5  # where the sound ends after this much silence, the speech had ended
# Transcribing starts this far into a pause, so the words are ready when the pause proves final.
# It doubles with each pause that was not, or the listener would fall behind a halting speaker.
HEAD_START_SECONDS = 0.06
EARLY_SHARE = 0.4  # of the pause that ends a request


class EndNotHeard(AssistantError):
    apology = "Sorry, I didn't hear the end of that, so I did nothing."


@dataclass(frozen=True, eq=False)
class Heard:
    words: Transcript
    seconds_ago: float
    """How long ago the speech ended."""
    samples: Samples
    follow_up: bool
    refusal: AssistantError | None = None
    """Set where the end of the speech was not heard. There is then no text."""
    call_seconds: float = 0.0
    """How much of `samples` is the wake phrase."""

    @property
    def text(self) -> str:
        """Empty when there were no words."""
        return self.words.text


@dataclass(frozen=True)
class Paused:
    """The request may be whole. It is told once: whoever has gone on after that is hesitant."""

    so_far: Heard
    seems_whole: bool


@dataclass(frozen=True)
class Resumed:
    """The speech goes on after `Paused`."""


class Dictation:
    def __init__(
        self,
        transcriber: Transcriber,
        phrase: Phrase,
        settings: EarSettings,
        wholeness: Callable[[str], float],
        call: Candidate | None,
    ) -> None:
        """With no `call`, this is a follow-up."""
        self._transcriber = transcriber
        self._phrase = phrase
        self._settings = settings
        self._judge_wholeness = wholeness
        self._call = call
        self._start = call.phrase_end if call else 0.0
        background = call.background if call else 0.0
        self._speech = SpeechTracker(self._start + PHRASE_TAIL_SECONDS, background)
        self._pieces: list[Samples] = []
        self._words, self._words_until = Transcript(), 0.0
        self._head_start, self._wholeness = HEAD_START_SECONDS, 1.0
        self._may_tell_pause, self._is_paused = True, False

    def feed(self, sound: Samples) -> Heard | Paused | Resumed | None:
        speech, end_pause = self._speech, self._settings.end_pause_seconds
        self._take(sound)
        if self._is_paused and speech.ended > self._words_until:
            self._is_paused = False
            return Resumed()
        if speech.began is None:
            wait = min(WAIT_FOR_SPEECH_SECONDS, self._settings.listen_seconds)
            return self.finish() if speech.now - self._start >= wait else None
        if speech.ended - speech.began >= LONGEST_REQUEST_SECONDS:
            refusal = TooLong(f"The speech went on for {LONGEST_REQUEST_SECONDS:.0f} s.")
            return self._heard(Transcript(), refusal)
        # Whoever speaks for long is dictating, and gets twice the pause.
        # Transcribing a long request at each breath would fall behind the microphone.
        is_long = speech.ended - speech.began > self._settings.listen_seconds
        wait = 2 * end_pause if is_long else min(self._head_start, EARLY_SHARE * end_pause)
        if speech.is_stirring or (speech.silence < wait and speech.ended > self._words_until):
            return None
        words = self._words_so_far()
        if speech.silence < pause_needed(self._wholeness, end_pause):
            return self._pause(words)
        if not words.text:  # a cough, or the phrase once more
            speech.forget()
            return None
        return self._heard(words)

    def finish(self) -> Heard:
        if self._speech.began is None:
            return self._heard(Transcript())
        if self._speech.silence < min(self._settings.end_pause_seconds, SURE_PAUSE_SECONDS):
            refusal = EndNotHeard("The sound broke off in the middle of a request.")
            return self._heard(Transcript(), refusal)
        return self._heard(self._words_so_far())

    def _pause(self, words: Transcript) -> Paused | None:
        early = EARLY_SHARE * self._settings.end_pause_seconds
        may_be_whole = words.text and self._wholeness >= UNFINISHED_BELOW
        if not (self._may_tell_pause and may_be_whole and self._speech.silence >= early):
            return None
        self._may_tell_pause, self._is_paused = False, True
        return Paused(self._heard(words), self._wholeness >= WHOLE_FROM)

    def _heard(self, words: Transcript, refusal: AssistantError | None = None) -> Heard:
        ago = self._speech.silence if words.text else 0.0
        samples = np.concatenate([np.zeros(0, np.float32), *self._pieces])
        return Heard(words, ago, samples, self._call is None, refusal, self._start)

    def _take(self, sound: Samples) -> None:
        if not self._pieces:  # put off until now, so as not to delay the listening cue
            self._transcriber.activity.reset()
            sound = np.concatenate([self._call.samples, sound]) if self._call else sound
        self._pieces.append(sound)
        for probability, power in self._transcriber.activity.frames(sound):
            self._speech.feed(FRAME_SECONDS, probability, power)

    def _words_so_far(self) -> Transcript:
        began, ended = self._speech.began or 0.0, self._speech.ended
        if ended > self._words_until:
            # After a pause the call is left out, as another person may be the one who asks.
            opening = self._call if began - self._start < ONE_BREATH_SECONDS else None
            first = 0 if opening else samples_in(began - MARGIN_SECONDS)
            spoken = np.concatenate(self._pieces)[first : samples_in(ended + MARGIN_SECONDS)]
            words = self._transcriber.words_in(spoken, opening)
            bare = self._phrase.removed_from_start
            rivals = tuple((rest, odds) for each, odds in words.rivals if (rest := bare(each)))
            text = bare(words.text)
            self._words = Transcript(text, words.is_unsure, rivals) if text else Transcript()
            self._wholeness = self._judge_wholeness(text) if text else 1.0
            self._words_until, self._head_start = ended, 2 * self._head_start
        return self._words
