"""Turns labelled text into the numbers that network.py trains on."""

import re

from hey_reachy.words.reader import EXTRA, RETRACTED
from hey_reachy.words.wording import tidied, words_in
from scripts.training.reader.labelled import UNSURE
from scripts.training.reader.network import UNKNOWN

ROLES = "time new_time amount name place state text unit retracted condition extra"
MOST_TOKENS = 90


def located(steps):
    """The text, its words, and for each word its step's number, its piece's number and its role."""
    text, owners = "", []
    for number, step in enumerate(steps):
        for at, (role, piece) in enumerate((("", " "), *step.pieces)):
            piece = re.sub(r"\s+", " ", piece).replace("\u2019", "'")
            piece = piece.lstrip() if text[-1:] in ("", " ") else piece
            text, owners = text + piece, owners + [(number, at, role)] * len(piece)
    words = words_in(text) if (text := text.rstrip()) == tidied(text) else []
    return text, words, [owners[word.start] for word in words]


class Encoding:
    def __init__(self, tokenizer, examples):
        self._tokenizer = tokenizer
        steps = [step for each in examples for step in each.steps]
        self.labels = {
            name: sorted({getattr(step, name) for step in steps} - {None})
            for name in ("act", "skill", "way")
        }
        self.labels["cut"] = ["", "next", "earlier"]
        self.labels["role"] = ["", *ROLES.split(), *(f"{each}+" for each in ROLES.split())]
        self.labels["unplaced"] = ["", EXTRA, RETRACTED]

    def of_example(self, example):
        text, words, owners = located(example.steps)
        tokens = self._tokenizer.after_turn(text, words, example.turn, example.things)
        if len({step for step, *_ in owners}) < len(example.steps) or len(tokens.ids) > MOST_TOKENS:
            return None
        row = self._blank(tokens, "role", "cut")
        for place, owner, before in zip(tokens.words, owners, [None, *owners], strict=False):
            step, _, role = owner
            row["clause"][place] = step
            row["role"][place] = self._number("role", role + "+" * (bool(role) and owner != before))
            is_a_cut = before and before[0] != step
            row["cut"][place] = (1 + example.steps[step].is_earlier) if is_a_cut else 0
        for name in ("act", "skill", "way"):
            row[name] = [self._number(name, getattr(step, name)) for step in example.steps]
        return row

    def of_pair(self, step, about, parameters, fits, likeness):
        """`fits` is None where only its values are trained."""
        text, words, owners = located([step])
        tokens = self._tokenizer.beside_tool(text, about, list(parameters.values()))
        if not words or len(tokens.ids) > MOST_TOKENS:
            return None
        names, row = (
            [*self.labels["unplaced"], *parameters],
            self._blank(tokens, "role", "parameter"),
        )
        for place, (*_, role) in zip(tokens.words, owners, strict=True):
            row["clause"][place] = 0
            if fits is not False and role != UNSURE:
                row["role"][place] = names.index(role if role in names else EXTRA)
        for number, places in enumerate(tokens.parameters):
            row["parameter"][places.start : places.stop] = [number] * len(places)
        fit = UNKNOWN if fits is None else int(fits)
        return row | {"fit": [fit], "likeness": [likeness], "parameters": [len(parameters)]}

    def _blank(self, tokens, *names):
        row = {name: [UNKNOWN] * len(tokens.ids) for name in (*names, "clause")}
        return row | {"ids": tokens.ids, "parts": tokens.parts, "likeness": [0.0]}

    def _number(self, head, label):
        return self.labels[head].index(label) if label in self.labels[head] else UNKNOWN
