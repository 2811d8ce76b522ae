"""Sentence vectors from MiniLM. Sentences that mean much the same get vectors that point alike."""

import re
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import command
from hey_reachy.core.onnx_models import light_session
from hey_reachy.words.locale import locale_file
from hey_reachy.words.wording import plain_words

SIZE = 384
MOST_TOKENS = 128
MOST_KEPT_VECTORS = 512
Vector = NDArray[np.float32]
MOST_CHARS = 1000
NEGATION_REACH = 4  # words
_NEGATOR = re.compile(
    r"not|no|never|nobody|nothing|none|cannot|without|hardly|\w+n't|(?:do|did|is|was|ca|wo)nt"
)


class SentenceEncoder:
    """With no model every vector is zero, and the classifiers go by words alone."""

    def __init__(self, folder: Path | None) -> None:
        self.vector = lru_cache(MOST_KEPT_VECTORS)(self._vector)
        self._model = None
        if folder is None:
            return
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._model = light_session(folder / "model_quantized.onnx")
        except Exception as error:  # neither library raises anything narrower
            raise Unavailable(
                f"Cannot load {folder} ({error}). Delete it and run {command('setup')}."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)

    def _vector(self, text: str) -> Vector:
        if self._model is None:
            return np.zeros(SIZE, np.float32)
        ids = np.array([self._tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        [of_tokens] = self._model.run(None, inputs)[0]
        mean: Vector = of_tokens.mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))

    def likeness(self, text: str, others: Sequence[str]) -> list[float]:
        """From about 0, for unrelated sentences, to 1."""
        vector = self.vector(text if others else "")
        return [float(vector @ self.vector(other.replace("_", " "))) for other in others]


def word_features(text: str) -> set[int]:
    """Checksums of its words and word pairs. A vector hardly tells "good" from "not good"."""
    words, negated_for = ["^"], 0
    for word in re.findall(r"\w+(?:'\w+)?|[^\w\s]", text.lower().replace("\u2019", "'")):
        if not word[0].isalnum() or word == "but":
            negated_for = 0
        if word not in ".,":  # a recogniser may write these or not
            words.append(("not " if negated_for > 0 else "") + re.sub(r"\d+", "0", word))
        negated_for = NEGATION_REACH if _NEGATOR.fullmatch(word) else negated_for - 1
    stems = (f"{word[:-1][: 9 if ' ' in word else 5]}-" for word in words if len(word) > 4)
    features = [*words, *stems, *map("|".join, pairwise(words))]
    return {zlib.crc32(feature.encode(errors="replace")) for feature in features}


def letter_features(text: str) -> set[int]:
    """With those of its runs of letters, which show the parts of a word such as "Garagentor"."""
    runs = (
        f" {word} "[at : at + size]
        for word in re.findall(r"[^\W\d]+!?", text.lower())
        for size in (3, 4, 5)
        for at in range(len(word) + 3 - size)
    )
    return word_features(text) | {zlib.crc32(f"~{run}".encode(errors="replace")) for run in runs}


def last_words(text: str) -> set[int]:
    """Checksums of its last one, two and three words, and of its first and last together."""
    words = ["^", *(re.sub(r"\d+", "0", each) for each in plain_words(text))]
    runs = (" ".join(words[-count:]) for count in (1, 2, 3))
    features = (*runs, f"{words[:2]} {words[-1]}")
    return {zlib.crc32(each.encode(errors="replace")) for each in features}


class Encoder(Protocol):
    def vector(self, text: str, /) -> Vector: ...


class Classifier:
    """A linear classifier on a sentence's vector and its words. scripts/training fits it."""

    def __init__(
        self,
        name: str,
        encoder: Encoder,
        features: Callable[[str], set[int]] = word_features,
    ) -> None:
        self._features = features
        self._encoder = encoder
        with locale_file(f"{name}.npz").open("rb") as file:
            stored = dict(np.load(file))
        self.labels: list[str] = stored["labels"].tolist()
        self._weights = stored["weights"].astype(np.float32)
        self._bias = stored["bias"]
        self._size = len(self._weights) - len(stored["words"])
        self._rows = {word: row for row, word in enumerate(stored["words"].tolist(), self._size)}

    def probabilities(self, text: str) -> dict[str, float]:
        """Of each label, the likeliest first."""
        text = text[:MOST_CHARS]
        rows = [self._rows[word] for word in self._features(text) if word in self._rows]
        scores = self._encoder.vector(text) @ self._weights[: self._size] + self._bias
        scores += self._weights[rows].sum(axis=0)
        odds = np.exp(scores - scores.max())
        return {self.labels[n]: float(odds[n] / odds.sum()) for n in np.argsort(-odds)}

    def likeliest(self, text: str) -> str:
        return next(iter(self.probabilities(text)))
