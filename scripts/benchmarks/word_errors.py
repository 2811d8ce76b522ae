"""Word error rate, with case, punctuation and the spelling of numbers set aside."""

import re

from hey_reachy.words.number_words import cardinal

TITLES = {"mr": "mister", "mrs": "missus", "dr": "doctor", "ok": "okay"}


def spoken_words(text):
    words = re.findall(r"\d+|[^\W\d_]+(?:'\w+)?", text.lower().replace("%", " percent"))
    spelled = (cardinal(int(w)) if w.isdecimal() and len(w) < 10 else w for w in words)
    return " ".join(spelled).replace("-", " ").split()


def plain_words(text):
    return [TITLES.get(word, word) for word in spoken_words(text)]


def word_error_rate(pairs):
    """`pairs` hold what was said, and what was heard."""
    words = [(plain_words(said), plain_words(heard)) for said, heard in pairs]
    return sum(_edits(*pair) for pair in words) / sum(len(said) for said, _ in words)


def _edits(said, heard):
    row = list(range(len(heard) + 1))
    for number, word in enumerate(said, start=1):
        above, row = row, [number]
        for at, other in enumerate(heard):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[at] + 1))
    return row[-1]
