"""Finds the words of a transcript that are another spelling of a name.

Vosk cannot listen for a word that it lacks, and Whisper's odds for one only judge its spelling.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

MOST_WORDS = 3  # into which one name may have been broken
LEAST_PHONEMES = 4
LEAST_LIKENESS = 0.8
MOST_KEPT_WORDS = 1024
_VOWELS = re.compile("[aeiou\u00e6\u0250-\u0252\u0254\u0259-\u025c\u026a\u028a\u028c\u1d7b]+")


class SoundAlikes:
    def __init__(self, is_a_word: Callable[[str], bool]) -> None:
        from piper import PhonemeType, PiperConfig, PiperVoice  # this loads onnxruntime

        # A voice with no model, as only a voice takes the lock of Piper's one espeak-ng.
        self._voice = PiperVoice(None, PiperConfig(0, 0, 0, "en-us", {}, PhonemeType.ESPEAK))
        self._is_a_word = is_a_word
        self._sound = lru_cache(MOST_KEPT_WORDS)(self._phonemes)

    def readings(self, said: Sequence[str], names: Iterable[str]) -> list[list[str]]:
        """The words with one name put in, the most alike first. Each name is one word."""
        found = (
            (likeness, [*said[:start], name, *said[end:]])
            for name in names
            if name not in said and len(self._sound(name)) >= LEAST_PHONEMES
            for start, end in self._spans(said, name)
            if (likeness := self._likeness(said[start:end], name)) >= LEAST_LIKENESS
        )
        return [words for _, words in sorted(found, reverse=True)]

    def _spans(self, said: Sequence[str], name: str) -> Iterator[tuple[int, int]]:
        """Between two common words, such as "Mary" and "Marie", the recogniser is the judge."""
        for start in range(len(said)):
            for end in range(start + 1, min(start + MOST_WORDS, len(said)) + 1):
                if not all(map(self._is_a_word, [name, *said[start:end]])):
                    yield start, end

    def _likeness(self, words: Sequence[str], name: str) -> float:
        """Spelling is a poor guide to a name's vowels, so half of it ignores them."""
        sounds = "".join(map(self._sound, words)), self._sound(name)
        pairs = sounds, [_VOWELS.sub("a", each) for each in sounds]
        return sum(SequenceMatcher(None, *each).ratio() for each in pairs) / 2

    def _phonemes(self, word: str) -> str:
        spoken = "".join(each for sentence in self._voice.phonemize(word) for each in sentence)
        return re.sub("[\\W\u02c8\u02cc\u02d0]", "", spoken)  # with no stress or length
