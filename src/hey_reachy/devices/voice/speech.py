"""The robot's voice. With no synthesiser or no speaker, the printed reply is all there is."""

import logging
import math
import queue
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import soundfile

from hey_reachy.core.errors import Notice, Unavailable
from hey_reachy.core.threads import in_background, one_ahead, unattended
from hey_reachy.devices.voice.mixer import Mixer
from hey_reachy.devices.voice.pronunciation import pronounce
from hey_reachy.devices.voice.sound import LEVEL_SECONDS, Sound, Volume, bell, chime
from hey_reachy.devices.voice.speakers import STALL_SECONDS, Speaker
from hey_reachy.devices.voice.synthesis import Synthesiser
from hey_reachy.words.prose import sentences_of

log = logging.getLogger(__name__)

ECHO_SECONDS = 1.5  # until the listener has judged the last of a sentence
MOST_PARTS = 256
LEAST_CLAUSE_CHARS = 10
LEAST_RING_PERCENT = 50
LONGEST_SPEECH_SECONDS = 300.0


@dataclass
class _Said:
    words: str
    echoes_until: float = math.inf


@dataclass(frozen=True)
class Sentence:
    words: str
    sounds: Iterable[Sound] = ()
    """Made ahead, or by a server. If none comes, our own voice says the words."""


class Voice:
    def __init__(
        self, voices: Callable[[], Sequence[Synthesiser]], speaker: Speaker | None, volume: Volume
    ) -> None:
        self.is_spoken_to = False
        """Whether the running wake is for someone who is there, and so is never hushed."""
        self._synthesisers, self._volume, self._notice = voices, volume, Notice()
        self._speaker = Mixer(speaker) if speaker else None
        self._sounding: tuple[float, list[float], threading.Event] | None = None
        self._said: deque[_Said] = deque(maxlen=4)

    @property
    def is_flowing(self) -> bool:
        return bool(self._speaker and self._speaker.is_flowing)

    @property
    def is_audible(self) -> bool:
        return bool(self._speaker and self._speaker.audible)

    @property
    def own_words(self) -> str:
        """What the robot's microphone may be hearing of its own voice."""
        now = time.monotonic()
        return " ".join(said.words for said in tuple(self._said) if said.echoes_until > now)

    @property
    def saying(self) -> str:
        """The sentence that it is in the middle of."""
        return "".join(said.words for said in tuple(self._said) if said.echoes_until == math.inf)

    def loudness(self) -> float:
        """Of its speech at this moment, from 0 to 1. Any thread may ask."""
        if not (sounding := self._sounding):
            return 0.0
        began, levels, stop = sounding
        index = int((time.monotonic() - began) / LEVEL_SECONDS)
        return levels[index] if index < len(levels) and not stop.is_set() else 0.0

    def speak(
        self,
        sentences: Iterator[Sentence],
        stop: threading.Event,
        may_say: Callable[[str], bool],
        least_percent: int = 0,
    ) -> float | None:
        """Speak each as it comes. Return the monotonic time at which sound began, if it did.

        `may_say` is asked as each sentence's turn comes, even where there is no speaker.
        """
        speaker, began = self._speaker, None

        def pieces() -> Iterator[tuple[str, bool, Sound | None]]:
            for each in sentences:
                count = 0
                for count, sound in enumerate(each.sounds, 1):
                    yield each.words, count == 1, sound
                for number, words in enumerate([] if count else _clauses(pronounce(each.words))):
                    is_wanted = speaker and not stop.is_set()
                    yield each.words, not number, self._synthesise(words) if is_wanted else None

        def sounds() -> Iterator[Sound]:
            nonlocal began
            is_allowed = False
            for sentence, is_its_start, sound in one_ahead(pieces()):
                is_allowed = not stop.is_set() and (
                    may_say(sentence) if is_its_start else is_allowed
                )
                if speaker and sound and is_allowed:
                    began = began or time.monotonic()
                    self._sounding = (time.monotonic(), sound.levels(), stop)
                    with self._echoing(sentence if speaker.audible else ""):
                        yield self._as_loud_as_set(sound, least_percent)

        unsaid = sounds()
        try:
            if speaker:
                speaker.play(unsaid, stop)
        except Unavailable as error:
            self._notice.warn(f"The reply was only printed. {error}")
            speaker = began = None
        deque(unsaid, maxlen=0)
        if began:
            self._notice.clear()
        return began

    def made_ahead(self, sentence: str) -> Iterator[Sound]:
        """Another thread begins on its first sound at once."""
        first, *rest = _clauses(pronounce(sentence))
        coming = [in_background(self._synthesise, first)] if self._speaker else []
        return filter(None, chain(map(Future.result, coming), map(self._synthesise, rest)))

    def chime(self) -> None:
        """Start the listening cue's sound, without waiting for it."""
        unattended(self.play, chime(), threading.Event())

    def ring(self, share: float, stop: threading.Event) -> Future[None]:
        """Start one peal at that share of the volume. An alarm is heard even if that is 0."""
        peal = bell()
        sound = Sound(peal.samples * share**2, peal.rate)
        return unattended(self.play, sound, stop, LEAST_RING_PERCENT)

    @contextmanager
    def sound_effect(self, file: Path | None) -> Iterator[Callable[[], None]]:
        """Give the way to start the file's sound. Leaving the block cuts it off."""
        stop, playing = threading.Event(), list[Future[None]]()
        try:
            yield lambda: playing.append(unattended(self.play, file, stop))
        finally:
            stop.set()
            wait(playing, STALL_SECONDS)

    def play(
        self, sound: Sound | Path | None, stop: threading.Event, least_percent: int = 0
    ) -> None:
        if sound and self._speaker and self._speaker.audible:
            try:
                whole = Sound.read(sound) if isinstance(sound, Path) else sound
                self._speaker.play([self._as_loud_as_set(whole, least_percent)], stop)
            except (Unavailable, soundfile.SoundFileError) as error:
                log.warning("Could not play a sound: %s", error)

    def flow(self, blocks: Iterator[Sound], cut: threading.Event, least_percent: int = 0) -> None:
        """For music, over which all other sounds play until its blocks end."""
        if not self._speaker:
            raise Unavailable("AUDIO_OUT is none.")
        self._speaker.flow((self._volume.applied_to(each, least_percent) for each in blocks), cut)

    def _as_loud_as_set(self, sound: Sound, least_percent: int) -> Sound:
        is_hushed = self._volume.is_hushed and not (least_percent or self.is_spoken_to)
        sound = self._volume.applied_to(sound, least_percent)
        return Sound(sound.samples * 0, sound.rate) if is_hushed else sound

    @contextmanager
    def _echoing(self, words: str) -> Iterator[None]:
        self._said.append(said := _Said(words))
        try:
            yield
        finally:
            said.echoes_until = time.monotonic() + ECHO_SECONDS

    def _synthesise(self, words: str) -> Sound | None:
        for synthesiser in self._synthesisers() if words else ():
            try:
                if sound := synthesiser.synthesise(words):
                    return sound
            except Exception as error:  # whatever the cause, the next one may work
                log.warning("%s could not speak: %r", synthesiser.name, error)
        return None


def _clauses(sentence: str) -> list[str]:
    """A voice pauses at a comma anyway, and half a sentence is ready in half the time."""
    comma = rf"(?<=.{{{LEAST_CLAUSE_CHARS}}}[,;:]) (?=.{{{LEAST_CLAUSE_CHARS}}})"
    return re.split(comma, sentence, maxsplit=1)


class Reply:
    """One wake's speech. A thread of its own speaks each part while later ones are written."""

    def __init__(
        self,
        voice: Voice,
        stop: threading.Event,
        may_speak: Callable[[], bool],
        least_percent: int = 0,
    ) -> None:
        self.began_at: float | None = None
        self.accompany: Callable[[str], None] = lambda _: None
        """The voice's thread calls it as each sentence's turn comes."""
        self._voice, self._may_speak = voice, may_speak
        self._made_ahead: dict[str, Iterator[Sound]] = {}
        self._stop = stop
        self._parts: list[str] = []
        self._waiting = queue.SimpleQueue[list[Sentence] | None]()  # up to MOST_PARTS
        self._speaking = unattended(self._speak, least_percent)

    @property
    def text(self) -> str:
        return " ".join(self._parts)

    def expect(self, text: str) -> None:
        """Make the sound of words that are likely to come. They are said only if they do."""
        if text and not self._parts:
            first = sentences_of(text)[0]
            self._made_ahead[first] = self._voice.made_ahead(first)

    def add(self, text: str, sounds: Iterator[Sound] | None = None) -> None:
        if text and len(self._parts) < MOST_PARTS:
            self._parts.append(text)
            own = [Sentence(each, self._made_ahead.pop(each, ())) for each in sentences_of(text)]
            self._waiting.put([Sentence(text, sounds)] if sounds else own)

    def finish(self) -> None:
        self._waiting.put(None)
        if not wait([self._speaking], LONGEST_SPEECH_SECONDS).done:
            self._stop.set()

    def _speak(self, least_percent: int) -> None:
        sentences = (each for part in iter(self._waiting.get, None) for each in part)
        self.began_at = self._voice.speak(sentences, self._stop, self._may_say, least_percent)

    def _may_say(self, sentence: str) -> bool:
        if is_allowed := self._may_speak():
            self.accompany(sentence)
        return is_allowed
