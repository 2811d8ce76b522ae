"""Whisper on CTranslate2. Only the listener's thread uses it."""

import os
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import command
from hey_reachy.features.ears.audio import RATE, Samples
from hey_reachy.features.ears.evidence import TokenOdds
from hey_reachy.features.ears.spotter import Candidate, Found
from hey_reachy.features.ears.voice_activity import faster_whisper_file

# Whisper learned on 30 s. A shorter window is as right and far quicker, down to about 10 s.
FULL_WINDOW_SECONDS = 30
USUAL_WINDOW_SECONDS = 10
GLANCE_WINDOW_SECONDS = 4
SPARE_SECONDS = 4
MOST_TOKENS_A_SECOND = 8
MOST_HINT_TOKENS = 100
FRAME_SAMPLES = 160


class Whisper:
    name = "Whisper"

    def __init__(self, folder: Path, hints: Callable[[], str]) -> None:
        try:
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=min(4, os.cpu_count() or 1)
            )
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises nothing narrower
            raise Unavailable(
                f"Whisper cannot load {folder} ({error}). Delete it and run {command('setup')}."
            ) from error
        # From its file alone, as importing its package would load 17 MB of video codecs.
        extractor = runpy.run_path(str(faster_whisper_file("feature_extractor.py")))[
            "FeatureExtractor"
        ]
        self._features = extractor(feature_size=self._model.n_mels)
        self._hints = hints

    def evidence(self, candidate: Candidate) -> float:
        """How readily Whisper writes the phrase, when it expects to and when it does not."""
        phrase, samples = candidate.phrase, candidate.samples
        # Nearly all candidates in other talk are of this kind, so they must cost little.
        glance = candidate.found is Found.NOTHING
        if glance and not phrase.has_coined_name:
            return -np.inf
        sound = self._encode(samples, GLANCE_WINDOW_SECONDS if glance else USUAL_WINDOW_SECONDS)
        call = phrase.written
        tokens = self._tokens(call)

        def log_probabilities(talk_so_far: str) -> NDArray[np.float64]:
            frames = len(samples) // FRAME_SAMPLES
            [aligned] = self._model.align(sound, self._start(talk_so_far), [tokens], [frames])
            return np.log(np.array(aligned.text_token_probs, np.float64) + 1e-12)

        odds = TokenOdds(
            prompted=log_probabilities(f"{call}, nod. {call}! {call}, what is that?"),
            unprompted=log_probabilities(""),
            in_key=np.arange(len(tokens)) >= len(tokens) - len(self._tokens(phrase.key.written)),
            inside_word=np.array([self._tokenizer.decode([t])[:1] != " " for t in tokens]),
        )
        return odds.for_name() if phrase.has_coined_name else odds.for_words(candidate.found)

    def transcribe(self, samples: Samples, opening: Candidate | None = None) -> str:
        # Whisper is handed the phrase as its own first words, so the sound needs no cut.
        begun = self._tokens(opening.phrase.written) if opening else []
        prompt = [*self._start(self._hints()), *self._special("notimestamps"), *begun]
        seconds = len(samples) / RATE
        most_tokens = min(220, 12 + round(MOST_TOKENS_A_SECOND * seconds))
        for window in (max(USUAL_WINDOW_SECONDS, seconds + SPARE_SECONDS), FULL_WINDOW_SECONDS):
            [result] = self._model.generate(
                self._encode(samples, window),
                [prompt],
                beam_size=1,
                max_length=2 * max(most_tokens, len(prompt)),
                suppress_blank=not opening,
            )
            tokens = result.sequences_ids[0]
            if len(tokens) < most_tokens:  # else it is repeating itself, as a short window can
                text = str(self._tokenizer.decode(tokens[len(begun) :]))
                return text.lstrip(" ,.!?;:-").strip()
        return ""

    def _encode(self, samples: Samples, window_seconds: float) -> Any:
        window = np.zeros(round(min(window_seconds, FULL_WINDOW_SECONDS)) * RATE, np.float32)
        samples = samples[: len(window)]
        window[: len(samples)] = 0.5 * samples / max(1e-4, np.abs(samples).max())
        features = np.ascontiguousarray(self._features(window, padding=0)[None])
        return self._model.encode(ctranslate2.StorageView.from_array(features))

    def _start(self, talk_so_far: str) -> list[int]:
        earlier = self._tokens(talk_so_far)[-MOST_HINT_TOKENS:]
        task = ("en", "transcribe") if self._model.is_multilingual else ()
        start = self._special("startoftranscript", *task)
        return [*self._special("startofprev"), *earlier, *start] if talk_so_far else start

    def _tokens(self, text: str) -> list[int]:
        return self._ids(f" {text}")

    def _special(self, *names: str) -> list[int]:
        return self._ids("".join(f"<|{name}|>" for name in names))

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)
