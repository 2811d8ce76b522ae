"""Mends a doubtful transcript with the words that were to be expected.

Vosk hears the sound again, knowing only the expected sentences. Where its words differ, they are
proposed. The recogniser weighs each proposal against the sound, so that nothing is forced.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations

from hey_reachy.devices.ears.audio import RATE, Samples
from hey_reachy.devices.ears.expected import Expected, spoken_words
from hey_reachy.devices.ears.kaldi import OTHER_SPEECH, Decoder, VoskModel
from hey_reachy.devices.ears.recogniser import Draft, Transcript
from hey_reachy.words.locale import phrases

MOST_WORDS = 3  # into which one name may have been broken
LEAST_PHONEMES = 4
LEAST_LIKENESS = 0.8
MOST_KEPT_WORDS = 1024
_VOWELS = re.compile("[aeiou\u00e6\u0250-\u0252\u0254\u0259-\u025c\u026a\u028a\u028c\u1d7b]+")
MOST_NAMES = 300
LONGEST_SECONDS = 8.0  # longer speech is dictation
READINGS = 5
OTHER_SPEECH_SENTENCES = 50
MOST_EDITS = 4
MOST_PROPOSALS = 3
MOST_ODD_SHARE = 0.35  # of a proposal's pairs of words
# These are in log probability. They were chosen on the tuning half of the rooms benchmark.
LEAST_DOUBT = 0.7
WORTH_OF_A_PAIR = 3.0
MOST_LOSS = 5.0
LOSS_FOR_DOUBT = 2.0
RIVALS_LOSS = 2.0
UNSURE_A_TOKEN = 0.5
INVENTED_A_TOKEN = 1.5


class SoundAlikes:
    """Finds the words of a transcript that are another spelling of a name.

    Vosk cannot listen for a word that it lacks, and Whisper's odds for one only judge its spelling.
    """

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


@dataclass(frozen=True, order=True)
class _Edit:
    start: int
    end: int
    """These count the draft's written words."""
    words: tuple[str, ...]


class Proofreader:
    def __init__(self, model: VoskModel, names: Callable[[], list[str]]) -> None:
        """`names` gives those that people may say, the likeliest first."""
        self._model, self._expected, self._names = model, Expected(), names
        self._known: tuple[list[str], Decoder] | None = None
        self._sound_alikes, self._name_words = SoundAlikes(model.knows), dict[str, str]()

    def read(self, draft: Draft, speech: Samples) -> Transcript:
        text, rivals = draft.text, list[str]()
        if draft.doubt < LEAST_DOUBT or not draft.weigh:
            return Transcript(text)
        decoder = self._decoder()
        oddness = self._expected.oddness
        if oddness(text) and len(speech) < LONGEST_SECONDS * RATE:
            decoder.feed(speech)
            if proposals := self._proposals(text, [each.text for each in decoder.readings()]):
                text, *rivals = self._ranked(draft, proposals, draft.weigh([text, *proposals]))
            text = self._with_name(text)
        doubt = draft.doubt / draft.tokens
        if not oddness(text) and text != draft.text:
            doubt /= 2  # two recognisers agree on it
        if doubt > INVENTED_A_TOKEN:
            return Transcript()
        return Transcript(text, doubt > UNSURE_A_TOKEN, tuple(rivals))

    def _decoder(self) -> Decoder:
        names = list(dict.fromkeys(self._names()))[:MOST_NAMES]
        if not self._known or self._known[0] != names:
            self._expected.learn(names)
            self._name_words = {word.lower(): word for name in names for word in name.split()}
            sayable = [name for name in names if all(map(self._model.knows, spoken_words(name)))]
            grammar = [*self._expected.sentences(sayable), *[OTHER_SPEECH] * OTHER_SPEECH_SENTENCES]
            self._known = (names, self._model.decoder(grammar, READINGS))
        return self._known[1]

    def _with_name(self, text: str) -> str:
        written, oddness = text.split(), self._expected.oddness
        for reading in self._sound_alikes.readings(spoken_words(text), self._name_words):
            for edit in _edits(written, reading):
                name = tuple(self._name_words.get(word, word) for word in edit.words)
                if oddness(named := _edited(written, [replace(edit, words=name)])) < oddness(text):
                    return named
        return text

    def _proposals(self, text: str, readings: Sequence[str]) -> list[str]:
        """The least odd first. Each of a proposal's edits makes it less odd."""
        written, oddness = text.split(), self._expected.oddness
        found: dict[str, tuple[float, int]] = {}
        for reading in filter(None, readings):
            edits = list(_edits(written, reading.split()))[:MOST_EDITS]
            odd: dict[tuple[_Edit, ...], float] = {(): oddness(text)}
            for count in range(1, len(edits) + 1):
                for chosen in combinations(edits, count):
                    odd[chosen] = oddness(proposal := _edited(written, chosen))
                    if odd[chosen] > MOST_ODD_SHARE * (len(proposal.split()) + 1):
                        continue
                    if odd[chosen] < min(odd[each] for each in combinations(chosen, count - 1)):
                        found.setdefault(proposal, (odd[chosen], count))
        return sorted(found, key=found.__getitem__)[:MOST_PROPOSALS]

    def _ranked(self, draft: Draft, proposals: list[str], weights: list[float]) -> list[str]:
        loss = {t: weights[0] - w for t, w in zip([draft.text, *proposals], weights, strict=True)}
        most = min(MOST_LOSS, LOSS_FOR_DOUBT * draft.doubt)
        best, *others = sorted(
            (text for text in loss if loss[text] <= most),
            key=lambda text: loss[text] + WORTH_OF_A_PAIR * self._expected.oddness(text),
        )
        return [best, *(text for text in others if loss[text] < loss[best] + RIVALS_LOSS)]


def _edits(written: Sequence[str], heard: Sequence[str]) -> Iterator[_Edit]:
    """None splits a written word, such as "25", or turns a ban or a story into an order."""
    said: list[str] = []
    borders = {0: 0}
    for count, word in enumerate(written, start=1):
        said += spoken_words(word)
        borders[len(said)] = count
    for kind, start, end, first, last in SequenceMatcher(None, said, heard).get_opcodes():
        words = tuple(heard[first:last])
        is_guarded = phrases("negations", "call_offs").found_in([*said[start:end], *words])
        is_guarded |= phrases("past_verbs").found_in(said[start:end])
        is_guarded |= any(len(word) > 4 and word.endswith("ed") for word in said[start:end])
        is_whole = {start, end} <= borders.keys() and OTHER_SPEECH not in words
        if kind != "equal" and is_whole and not is_guarded:
            yield _Edit(borders[start], borders[end], words)


def _edited(written: Sequence[str], edits: Sequence[_Edit]) -> str:
    words = list(written)
    for edit in sorted(edits, reverse=True):
        words[edit.start : edit.end] = edit.words
    text, ending = " ".join(words).rstrip(".?!,"), written[-1][len(written[-1].rstrip(".?!")) :]
    return (text[:1].upper() if written[0][:1].isupper() else text[:1]) + text[1:] + ending
