"""A linear classifier on a sentence's vector and its words. scripts/training fits the weights."""

import re
import zlib
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from hey_reachy.language.locale import locale_file
from hey_reachy.language.sentence_encoder import SIZE, SentenceEncoder

MOST_CHARS = 1000
NEGATION_REACH = 4  # words
_NEGATOR = re.compile(
    r"not|no|never|nobody|nothing|none|cannot|without|hardly|\w+n't|(?:do|did|is|was|ca|wo)nt"
)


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


class Classifier:
    def __init__(
        self,
        name: str,
        encoder: SentenceEncoder,
        features: Callable[[str], set[int]] = word_features,
    ) -> None:
        self._features = features
        self._encoder = encoder
        with locale_file(f"{name}.npz").open("rb") as file:
            stored = dict(np.load(file))
        self.labels: list[str] = stored["labels"].tolist()
        self._weights = stored["weights"].astype(np.float32)
        self._bias = stored["bias"]
        self._rows = {word: SIZE + row for row, word in enumerate(stored["words"].tolist())}

    def probabilities(self, text: str) -> dict[str, float]:
        """Of each label, the likeliest first."""
        text = text[:MOST_CHARS]
        rows = [self._rows[word] for word in self._features(text) if word in self._rows]
        scores = self._encoder.vector(text) @ self._weights[:SIZE] + self._bias
        scores += self._weights[rows].sum(axis=0)
        odds = np.exp(scores - scores.max())
        return {self.labels[n]: float(odds[n] / odds.sum()) for n in np.argsort(-odds)}
