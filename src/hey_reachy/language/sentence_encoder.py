"""Sentence vectors from MiniLM. Sentences that mean much the same get vectors that point alike."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.installation import command
from hey_reachy.core.onnx_models import light_session

SIZE = 384
MOST_TOKENS = 128
MOST_KEPT_VECTORS = 512

Vector = NDArray[np.float32]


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
        mean: Vector = self._token_vectors(self._tokenizer.encode(text).ids).mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))

    def likeness(self, text: str, others: Sequence[str]) -> list[float]:
        """From about 0, for unrelated sentences, to 1."""
        vector = self.vector(text if others else "")
        return [float(vector @ self.vector(other.replace("_", " "))) for other in others]

    def _token_vectors(self, tokens: list[int]) -> Vector:
        assert self._model
        ids = np.array([tokens])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vectors: Vector = self._model.run(None, inputs)[0][0]
        return vectors
