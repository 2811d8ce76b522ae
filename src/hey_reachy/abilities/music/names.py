"""Finds a name by its sound, as a recogniser may spell it in any way."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from hey_reachy.words.locale import own_phrases
from hey_reachy.words.wording import plain_words, sound_of

SOUNDS_ALIKE_FROM, ALIKE_FROM = 80, 80  # of 100
MOST_CANDIDATES = 20
T = TypeVar("T")


def name_words(text: str) -> list[str]:
    words = [each.removesuffix("'s") for each in plain_words(text.replace("&", " "))]
    return own_phrases("music", "no_part_of_a_name").removed_from(words) or words


class Names(Generic[T]):
    """Of two that fit as well, the one that was given first wins."""

    def __init__(self, named: Iterable[tuple[Sequence[str], T]]) -> None:
        self._by_sound: dict[str, list[tuple[str, T]]] = {}
        for words, thing in named:
            self._by_sound.setdefault(sound_of(words), []).append(("".join(words), thing))
        self._sounds = list(self._by_sound)

    def best(self, words: Sequence[str]) -> list[tuple[float, T]]:
        """A sound alone would not tell "jazz" from "Jess", so the spelling counts too."""
        from rapidfuzz import fuzz, process  # only here, so that it takes no memory until then

        near = process.extract(
            sound_of(words),
            self._sounds,
            scorer=fuzz.ratio,
            score_cutoff=SOUNDS_ALIKE_FROM,
            limit=MOST_CANDIDATES,
        )
        scored = (
            ((score + fuzz.ratio("".join(words), spelled)) / 2, thing)
            for sound, score, _ in near
            for spelled, thing in self._by_sound[sound]
        )
        return sorted((each for each in scored if each[0] >= ALIKE_FROM), key=lambda e: -e[0])
