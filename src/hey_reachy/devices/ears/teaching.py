"""Learns how the recognisers write the wake phrase when its owner says it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from hey_reachy.core.errors import UsageError
from hey_reachy.core.storage import Document
from hey_reachy.devices.ears.audio import Samples
from hey_reachy.devices.ears.kaldi import VoskModel
from hey_reachy.devices.ears.phrase import MAX_WORDS, Phrase, words_of
from hey_reachy.devices.ears.recogniser import VoskRecogniser
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.devices.ears.setup import fetch_vosk_model
from hey_reachy.devices.ears.transcriber import Transcriber, best_recogniser
from hey_reachy.launcher.assets import Assets

LEAST_EXAMPLES = 3
MOST_HEARD = 5
MOST_WRITTEN = 2  # Whisper weighs each of its ways at every wake
LEAST_LIKENESS = 0.5


class _Ways(BaseModel):
    heard_as: tuple[str, ...] = ()
    written_as: tuple[str, ...] = ()


class _Stored(BaseModel):
    version: Literal[1] = 1
    phrases: dict[str, _Ways] = {}


class TaughtPhrases:
    """It keeps words, and no sound."""

    def __init__(self, folder: Path) -> None:
        self._document = Document(folder / "wake_phrases.v1.json", _Stored)

    def phrase(self, text: str) -> Phrase:
        typed = Phrase.typed(text)
        ways = self._document.read().phrases.get(typed.written, _Ways())
        return replace(typed, heard_as=ways.heard_as, written_as=ways.written_as)

    def keep(self, phrase: Phrase) -> None:
        with self._document.editing() as stored:
            ways = _Ways(heard_as=phrase.heard_as, written_as=phrase.written_as)
            stored.phrases[phrase.written] = ways


def learn_phrase(assets: Assets, settings: EarSettings, examples: Iterable[Samples]) -> Phrase:
    model = VoskModel(fetch_vosk_model(assets, settings))
    vosk = VoskRecogniser(model)
    best = best_recogniser(assets, settings, vosk, names=list)
    transcriber = Transcriber(best)
    voiced = [speech for each in examples if len(speech := transcriber.voiced_part(each))]
    phrase = Phrase.typed(settings.wake_phrase)
    phrase = replace(phrase, is_known=not phrase.unknown_to(model))
    if len(voiced) < LEAST_EXAMPLES:
        raise UsageError(f"It needs {LEAST_EXAMPLES} examples with a voice, and got {len(voiced)}.")
    # Vosk has no usual way to write a word that it lacks, so there every way counts.
    heard = _ways(phrase, (vosk.transcribe(each).text for each in voiced), 1 + phrase.is_known)
    written = _ways(phrase, (best.transcribe(each).text for each in voiced), least_count=2)
    if not (heard or phrase.is_known):
        raise UsageError(f'Nothing like "{phrase.written}" was heard. Try again, from closer.')
    return replace(phrase, heard_as=heard[:MOST_HEARD], written_as=written[:MOST_WRITTEN])


def _ways(phrase: Phrase, texts: Iterable[str], least_count: int) -> tuple[str, ...]:
    """One that is unlike the phrase, or is only a part of it, would cause false wakes."""
    typed = " ".join(phrase.words)
    return tuple(
        way
        for way, count in Counter(" ".join(words_of(text)) for text in texts).most_common()
        if count >= least_count
        and not phrase.is_in(way)
        and way not in typed
        and len(way.split()) <= MAX_WORDS
        and SequenceMatcher(None, way, typed).ratio() >= LEAST_LIKENESS
    )
