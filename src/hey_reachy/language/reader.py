"""The reader: one small fitted encoder that tells what some words ask for.

scripts/training/reader fits it, and its README.md explains each label.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from importlib.resources import as_file
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from hey_reachy.core.onnx_models import light_session
from hey_reachy.language.locale import locale_file
from hey_reachy.language.tokens import MOST_WORDS, Tokenizer, Tokens
from hey_reachy.language.wording import Word, as_said, tidied, words_in

TALK, OTHER = "talk", "other"
"""What a model can answer by itself, and what would take a tool that is not built in."""
EXTRA, RETRACTED = "extra", "retracted"
TELLERS = ("list_timers", "read_list", "check_home")
"""The skills that tell the reader which names exist, so that it knows "the rice" for a timer."""
UNBEGUN_COST = 5.0  # in log odds

Scores = NDArray[np.float32]
Odds = Mapping[str, float]
"""Probabilities, the highest first."""


class Act(StrEnum):
    ORDER = "order"
    QUESTION = "question"
    HINT = "hint"
    """A need with no request, as in "it's dark in here"."""
    BAN = "ban"
    STATEMENT = "statement"
    CALL_OFF = "call_off"
    ANSWER = "answer"
    CORRECTION = "correction"
    SEQUEL = "sequel"
    """The last turn once more, with another value."""


@dataclass(frozen=True)
class Value:
    role: str
    text: str
    """As it was said."""
    places: range
    """Of its words, in its clause."""
    certainty: float = 1.0


@dataclass(frozen=True)
class Clause:
    text: str
    acts: Odds
    skills: Odds
    ways: Odds
    values: tuple[Value, ...]

    @property
    def act(self) -> Act:
        return Act(next(iter(self.acts)))

    @property
    def skill(self) -> str:
        return next(iter(self.skills))


class Reader:
    """Any thread may use it."""

    def __init__(self) -> None:
        with as_file(locale_file("reader.onnx")) as file:
            self._model = light_session(file)
        about = self._model.get_modelmeta().custom_metadata_map
        self._labels: dict[str, list[str]] = json.loads(about["labels"])
        self._tokenizer = Tokenizer(about["vocabulary"].split("\n"))

    def clauses(self, request: str, turn: str = "", things: Sequence[str] = ()) -> list[Clause]:
        """In the order of doing. It is empty for more words than any request has.

        `things` has the names that exist now, in one text for each of TELLERS.
        """
        words = words_in(text := tidied(request))
        if not 0 < len(words) <= MOST_WORDS:
            return []
        tokens = self._tokenizer.after_turn(text, words, turn, things)
        scores = {name: each[tokens.words] for name, each in self._run(tokens, 0).items()}
        cuts = [self._labels["cut"][best] for best in scores["cut"].argmax(axis=1)]
        # Of two cuts side by side, as at "and then", the later one holds.
        starts = [n for n in range(1, len(words)) if cuts[n] and not any(cuts[n + 1 : n + 2])]
        clauses: list[Clause] = []
        for start, end in pairwise([0, *starts, len(words)]):
            own = {name: each[start:end] for name, each in scores.items()}
            odds = (self._odds(name, own[name].mean(axis=0)) for name in ("act", "skill", "way"))
            acts, skills, ways = odds
            values = _values(text, words, start, own["role"], self._labels["role"])
            said = text[words[start].start if start else 0 : _start_of(words, end)].strip(" ,;")
            clause = Clause(said, acts, skills, ways, tuple(values))
            clauses.insert(len(clauses) - (cuts[start] == "earlier"), clause)
        return clauses

    def compare(
        self, text: str, about: str, parameters: Mapping[str, str], likeness: float
    ) -> tuple[float, tuple[Value, ...]]:
        """The log odds that a clause is for a described tool, and its values by their names."""
        tokens = self._tokenizer.beside_tool(text, about, list(parameters.values()))
        scores = self._run(tokens, likeness)
        keys = [scores["key"][each].mean(axis=0) for each in tokens.parameters]
        roles = np.column_stack([scores["unplaced"], *(scores["query"] @ key for key in keys)])
        names = [*self._labels["unplaced"], *parameters]
        values = _values(text, words_in(text), 0, roles[tokens.words], names)
        return float(scores["fit"][tokens.words].mean()), tuple(values)

    def _run(self, tokens: Tokens, likeness: float) -> dict[str, Scores]:
        ids, parts = np.array([tokens.ids]), np.array([tokens.parts])
        given = {"ids": ids, "parts": parts, "likeness": np.array([likeness], np.float32)}
        names = [each.name for each in self._model.get_outputs()]
        return {name: e[0] for name, e in zip(names, self._model.run(names, given), strict=True)}

    def _odds(self, head: str, scores: Scores) -> Odds:
        shares = _shares(scores)
        return {self._labels[head][n]: float(shares[n]) for n in np.argsort(-shares)}


def _values(
    text: str, words: Sequence[Word], first: int, scores: Scores, labels: Sequence[str]
) -> Iterator[Value]:
    """A label with a plus begins a value even straight after another of its role."""
    shares = _shares(scores)
    labels = labels[: shares.shape[1]]
    roles = list(dict.fromkeys(each.rstrip("+") for each in labels))
    by_role = shares @ np.array([[e.rstrip("+") == role for role in roles] for e in labels])
    path = [labels[each] for each in _likeliest_path(shares, labels)]
    for n, (before, word) in enumerate(pairwise(words[first : first + len(path)]), start=1):
        if {*text[before.start : word.start]}.isdisjoint(" ,"):  # "22°C" is written as one
            path[n] = path[n - 1].rstrip("+")
    best, begins = [roles.index(e.rstrip("+")) for e in path], ["+" in each for each in path]
    starts = [n for n in range(len(best)) if not n or begins[n] or best[n] != best[n - 1]]
    for start, end in pairwise([*starts, len(best)]):
        if role := roles[best[start]]:
            said = as_said(text, words, first + start, first + end)
            certainty = float(by_role[start:end, best[start]].mean())
            yield Value(role, said, range(start, end), certainty)


def _likeliest_path(shares: Scores, labels: Sequence[str]) -> list[int]:
    """By Viterbi's method. Where a role has a label that begins it, no value may lack that."""
    roles = np.array([each.rstrip("+") for each in labels])
    goes_on = np.array([f"{each}+" in labels for each in labels])
    costs = UNBEGUN_COST * (goes_on & (roles[:, None] != roles))  # from each label to each
    total, steps = np.where(np.arange(len(labels)), np.inf, 0), []
    for each in -np.log(shares + 1e-12):
        ways = total[:, None] + costs
        steps.append(ways.argmin(axis=0))
        total = ways.min(axis=0) + each
    path = [int(total.argmin())]
    for step in steps[:0:-1]:
        path.insert(0, int(step[path[0]]))
    return path


def _shares(scores: Scores) -> Scores:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Scores = odds / odds.sum(axis=-1, keepdims=True)
    return shares


def _start_of(words: Sequence[Word], place: int) -> int | None:
    return words[place].start if place < len(words) else None
