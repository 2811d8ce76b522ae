"""The quiz's questions, and whether an answer is right."""

import random
from dataclasses import dataclass
from difflib import SequenceMatcher

from hey_reachy.language.locale import Phrases, own_phrases, phrases, table
from hey_reachy.language.wording import plain_words, stem

SAME_SPELLING = 0.84  # the recogniser spells names its own way
FEWEST_LETTERS_TO_VARY = 5


@dataclass(frozen=True)
class Riddle:
    question: str
    answers: list[str]
    """The first is the one that is told."""

    def is_answered_by(self, words: str) -> bool:
        said = plain_words(words)
        if own_phrases("games", "hedging").found_in(said):
            return False
        answers = (phrases("determiners").after_leading(plain_words(each)) for each in self.answers)
        return any(_holds(said, answer) for answer in answers)


def topics() -> list[str]:
    return list(table("quiz"))


def topic_named(words: str) -> str | None:
    said = words.split()
    return next(
        (k for k, each in table("quiz").items() if Phrases(each["names"]).found_in(said)), None
    )


def riddles_on(topic: str, seed: int) -> list[Riddle]:
    """In the same order for the same seed, so that a game need store no more than that."""
    rows = [
        row
        for name, each in table("quiz").items()
        if topic in ("", name)
        for row in each["questions"]
    ]
    return [
        Riddle(question, answers)
        for question, *answers in random.Random(seed).sample(rows, len(rows))
    ]


def _holds(said: list[str], answer: list[str]) -> bool:
    wanted = " ".join(map(stem, answer))
    runs = (" ".join(map(stem, said[at : at + len(answer)])) for at in range(len(said)))
    if len(wanted) < FEWEST_LETTERS_TO_VARY:
        return wanted in runs
    return any(SequenceMatcher(None, run, wanted).ratio() >= SAME_SPELLING for run in runs)
