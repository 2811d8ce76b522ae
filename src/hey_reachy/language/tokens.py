"""Words as the reader's network takes them. The fit uses the same code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import BertWordPieceTokenizer

from hey_reachy.language.wording import Word, stem, stems, tidied, words_in

MOST_WORDS = 80  # so that they fit the 512 places of the network, beside a tool
MOST_TOKENS_A_WORD = 3
MOST_TURN_TOKENS, MOST_ABOUT_TOKENS, MOST_PARAMETER_TOKENS = 16, 28, 14
MOST_PARAMETERS = 10
MARKS = ',.?!:;"$£€'


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    parts: list[int]
    """0 before the request, and 1 in it. A word adds a bit for each kind of thing that it names."""
    words: list[int]
    """The place of each word's first token."""
    parameters: list[range]


class Tokenizer:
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
