"""Turns what a model wrote into what a person would say."""

import re
import unicodedata

from hey_reachy.words.wording import FRACTION_SIGNS

LONGEST_REPLY_CHARS = 240

_REASONING_TAG = r"(?:think|thinking|thought|reasoning)"
# A chat template may open the tag itself, and a token limit may leave it open.
_REASONING = re.compile(
    rf"^.*</{_REASONING_TAG}>|<{_REASONING_TAG}>.*$", flags=re.DOTALL | re.IGNORECASE
)
_NOT_PROSE = (
    r"(?s)```.*?(?:```|\Z)",
    r"(?s)<(tool_call|tool_response)>.*?(?:</\1>|\Z)",
    r"(?s)\[?\s*\{.*\}\s*\]?|\[?\s*\{\s*\".*",  # JSON objects, whole or cut short
    r"\[\s*(?:\"|-?\d+[.\d]*\s*,)[^\]]*\]",  # JSON lists
    r"(?m)^(?:\s*\|.*|.*\|.*\|.*)$",  # table rows
    r"</?[a-zA-Z|][^<>]*>",
    r"(?<=\])\([^)\s]*\)|https?://\S*[\w/]",  # the addresses of links
    r"(?m)^\s*(?:[-*+•]|\d{1,2}[.)](?= +[^\W\d])|#+|>)\s+",  # list and heading marks
)
_SPOKEN_SYMBOLS = set(".,;:!?'\"()-+/%°&=$€£@<>")
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2013\u2014\u2044", "''\"\"--,/")


# Not after an initial or a title, and not inside a number.
_SENTENCE_GAP = re.compile(
    r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs)\.)(?<!\bMrs\.) +(?![a-z])"
)


def sentences_of(prose: str) -> list[str]:
    return _SENTENCE_GAP.split(prose)


def first_statement(prose: str) -> str:
    """Up to its first full stop, which keeps a greeting's answer and a joke's punchline."""
    sentences = sentences_of(prose)
    stops = (n for n, each in enumerate(sentences) if each.endswith(".") and len(each.split()) > 2)
    return " ".join(sentences[: min(next(stops, 1), 2) + 1])


def without_reasoning(text: str) -> str:
    return _REASONING.sub("", text).strip()


def clean_reply(text: str, most_chars: int = LONGEST_REPLY_CHARS) -> str:
    """A model's text as short, plain prose, with numbers left as digits. It may be empty."""
    if len(prose := plain_prose(text)) <= most_chars:
        return prose
    # Whole sentences only where possible: the answer is often in the second.
    start = prose[: most_chars + 1]
    sentences = re.match(r".*[.!?](?= )", start)
    return sentences[0] if sentences else start.rsplit(" ", 1)[0].rstrip(",;:") + "."


def plain_prose(text: str) -> str:
    text = without_reasoning(text)
    for pattern in _NOT_PROSE:
        text = re.sub(pattern, " ", text)
    # A line break is a pause, as between the items of a list.
    lines = [line for line in map(without_symbols, text.splitlines()) if line]
    return " ".join([re.sub(r"(?<=[\w%])$", ",", line) for line in lines[:-1]] + lines[-1:])


def without_symbols(text: str) -> str:
    text = re.sub(rf"(?<=\d)(?={FRACTION_SIGNS})", " ", text)  # as in one and a half
    text = re.sub(r"(?<=\d)\u2013(?=\d)", " to ", unicodedata.normalize("NFKC", text))
    text = re.sub(r"(?<=\d) ?[*\u00d7] ?(?=\d)", " times ", text).translate(_TYPOGRAPHY)
    kept = "".join(c if c.isalnum() or c in _SPOKEN_SYMBOLS else " " for c in text)
    tidy = re.sub(r" (?=[.,;:!?](?!\d))", "", " ".join(kept.split()))
    return tidy.lstrip(",;: ") if any(c.isalnum() for c in tidy) else ""
