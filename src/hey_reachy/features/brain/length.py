"""How long a reply may be. The request decides."""

from dataclasses import dataclass

from hey_reachy.language.prose import LONGEST_REPLY_CHARS


@dataclass(frozen=True)
class Length:
    name: str
    most_chars: int
    most_tokens: int


SENTENCE = Length("sentence", LONGEST_REPLY_CHARS, 64)
PARAGRAPH = Length("paragraph", 900, 220)
STORY = Length("story", 3000, 600)
LENGTHS = {each.name: each for each in (SENTENCE, PARAGRAPH, STORY)}
