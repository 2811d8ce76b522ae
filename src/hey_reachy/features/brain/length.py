"""How long a reply may be. The request decides."""

from dataclasses import dataclass

from hey_reachy.language.locale import phrases
from hey_reachy.language.prose import LONGEST_REPLY_CHARS
from hey_reachy.language.wording import plain_words
from hey_reachy.understanding.moods import Mood
from hey_reachy.understanding.splitting import clauses_in


@dataclass(frozen=True)
class Length:
    name: str
    most_chars: int
    most_tokens: int


SENTENCE = Length("sentence", LONGEST_REPLY_CHARS, 64)
PARAGRAPH = Length("paragraph", 900, 220)
STORY = Length("story", 3000, 600)


def length_for(request: str) -> Length:
    asking = (each for each in clauses_in(request) if each.asks)
    said = [(each.mood, plain_words(each.text)) for each in asking]
    if any(phrases("brevity").found_in(words) for _, words in said):
        return SENTENCE
    # "Who wrote Toy Story?" asks for none.
    if any(
        phrases("story_requests").found_in(words) for mood, words in said if mood != Mood.QUESTION
    ):
        return STORY
    return (
        PARAGRAPH if any(phrases("paragraph_requests").found_in(w) for _, w in said) else SENTENCE
    )
