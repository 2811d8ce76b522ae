"""The reader: one small fitted encoder that tells what some words ask for.

scripts/training/reader fits it, and its README.md explains each label.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tokenizers import BertWordPieceTokenizer

from hey_reachy.core.onnx_models import light_session
from hey_reachy.words.locale import locale_file
from hey_reachy.words.sentence_encoder import MOST_CHARS, Classifier, last_words
from hey_reachy.words.wording import Word, as_said, plain_words, stem, stems, tidied, words_in

MOST_WORDS = 80  # so that they fit the 512 places of the network, beside a tool
MOST_ENDING_WORDS = 24
MOST_TOKENS_A_WORD = 3
MOST_TURN_TOKENS, MOST_ABOUT_TOKENS, MOST_PARAMETER_TOKENS = 16, 28, 14
MOST_PARAMETERS = 10
MARKS = ',.?!:;"$£€'
TALK, OTHER = "talk", "other"
"""What a model can answer by itself, and what would take a tool that is not built in."""
EXTRA, RETRACTED = "extra", "retracted"
TELLERS = ("list_timers", "read_list", "check_home")
"""The skills that tell the reader which names exist, so that it knows "the rice" for a timer."""
UNBEGUN_COST = 5.0  # in log odds
Scores = NDArray[np.float32]
Odds = Mapping[str, float]
"""Probabilities, the highest first."""


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    parts: list[int]
    """0 before the request, and 1 in it. A word adds a bit for each kind of thing that it names."""
    words: list[int]
    """The place of each word's first token."""
    parameters: list[range]


class Tokenizer:
    """Words as the reader's network takes them. The fit uses the same code."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._ids = {token: number for number, token in enumerate(vocabulary)}
        self._pieces = BertWordPieceTokenizer(self._ids)

    def after_turn(
        self, text: str, words: Sequence[Word], turn: str, things: Sequence[str] = ()
    ) -> Tokens:
        """`turn` is the last skill's name, and any question that the robot asked."""
        tokens = self._joined(self._of(turn.replace("_", " "))[:MOST_TURN_TOKENS], [], text, words)
        openings = tuple(word.plain[:3] for word in words)  # long lists are slow to stem
        for kind, names in enumerate(things):
            known = stems(e for e in re.findall(r"[^\W\d]+", names.lower()) if e[:3] in openings)
            for word, place in zip(words, tokens.words, strict=True):
                tokens.parts[place] += (stem(word.plain) in known) << kind
        return tokens

    def beside_tool(self, text: str, about: str, parameters: Sequence[str]) -> Tokens:
        lead, places = self._of(about)[:MOST_ABOUT_TOKENS], []
        for each in parameters[:MOST_PARAMETERS]:
            own = self._of(f"; {each}")[:MOST_PARAMETER_TOKENS]
            places.append(range(1 + len(lead), 1 + len(lead) + len(own)))
            lead += own
        return self._joined(lead, places, text, words_in(tidied(text))[:MOST_WORDS])

    def _joined(
        self, lead: list[int], parameters: list[range], text: str, words: Sequence[Word]
    ) -> Tokens:
        ids, firsts, end = [self._ids["[CLS]"], *lead, self._ids["[SEP]"]], [], 0
        for word in words:
            ids += self._marks(text[end : word.start])
            firsts.append(len(ids))
            # The "one" of "the rice one" is no number.
            spelled = text[word.start : word.end] if word.plain == "1" else word.plain
            ids += self._of(spelled)[:MOST_TOKENS_A_WORD] or [self._ids["[UNK]"]]
            end = word.end
        ids += [*self._marks(text[end:]), self._ids["[SEP]"]]
        return Tokens(ids, [int(at >= len(lead) + 2) for at in range(len(ids))], firsts, parameters)

    def _marks(self, gap: str) -> list[int]:
        straight = gap.replace("\u201c", '"').replace("\u201d", '"')
        return [self._ids[each] for each in straight if each in MARKS][-1:]

    def _of(self, text: str) -> list[int]:
        valid = text.encode(errors="replace").decode()
        return list(self._pieces.encode(valid, add_special_tokens=False).ids)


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

    def surely_for(self, skill: str) -> "Clause":
        return replace(self, skills={skill: 1.0} | {e: 0.0 for e in self.skills if e != skill})

    @property
    def way(self) -> str:
        return next(iter(self.ways))


class Reader:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._model = light_session(locale_file("reader.onnx"))
        about = self._model.get_modelmeta().custom_metadata_map
        self._labels: dict[str, list[str]] = json.loads(about["labels"])
        self._tokenizer = Tokenizer(about["vocabulary"].split("\n"))
        self._ending = Classifier("endings", self, last_words)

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
            stop = words[end].start if end < len(words) else None
            said = text[words[start].start if start else 0 : stop].strip(" ,;")
            clause = Clause(said, acts, skills, ways, tuple(values))
            clauses.insert(len(clauses) - (cuts[start] == "earlier"), clause)
        return clauses

    def wholeness(self, request: str) -> float:
        """The odds that a speaker who pauses after these words has finished."""
        return self._ending.probabilities(request[-MOST_CHARS:])["whole"]

    def vector(self, request: str) -> Scores:
        """All its scores for the last word, and for the end."""
        text = " ".join(plain_words(request)[-MOST_ENDING_WORDS:]) or "."
        tokens = self._tokenizer.after_turn(text, words_in(text), "")
        scores = np.hstack(list(self._run(tokens, 0).values()))
        return scores[[(tokens.words or [0])[-1], -1]].ravel()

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
