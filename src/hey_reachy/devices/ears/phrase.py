"""A phrase to listen for, and the ways in which it gets written."""

import itertools
import re
from dataclasses import dataclass, replace

from hey_reachy.core.errors import UsageError
from hey_reachy.core.installation import command
from hey_reachy.devices.ears.kaldi import OTHER_SPEECH, VoskModel

# "Reachy" is not in Vosk's model. These are what it writes for the name.
SOUND_ALIKES = {"reachy": ("ricci", "richie")}
MAX_WORDS = 6
KEY_LETTERS = 5


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...]
    heard_as: tuple[str, ...] = ()
    """What Vosk makes of it when the owner says it."""
    written_as: tuple[str, ...] = ()
    """What Whisper makes of it."""
    is_known: bool = True
    """Whether Vosk knows all of its words."""

    @classmethod
    def typed(cls, text: str) -> "Phrase":
        if not 0 < len(words := words_of(text)) <= MAX_WORDS:
            raise UsageError(f"WAKE_PHRASE should have 1 to {MAX_WORDS} words.")
        return cls(words)

    def unknown_to(self, model: VoskModel) -> list[str]:
        return [word for word in self.words if word not in SOUND_ALIKES and not model.knows(word)]

    def checked(self, model: VoskModel) -> "Phrase":
        """In a form that this model can listen for."""
        heard_as = tuple(each for each in self.heard_as if all(map(model.knows, each.split())))
        unknown = self.unknown_to(model)
        if unknown and not heard_as:
            raise UsageError(
                f"WAKE_PHRASE: the speech model does not know {unknown[0]!r}. "
                f"Use another word, or run {command('teach')}."
            )
        return replace(self, heard_as=heard_as, is_known=not unknown)

    @property
    def spellings(self) -> list["Phrase"]:
        return [self, *(Phrase(words_of(each)) for each in self.written_as)]

    @property
    def written(self) -> str:
        return " ".join(word.capitalize() for word in self.words)

    @property
    def letters(self) -> int:
        return sum(map(len, self.words))

    @property
    def has_coined_name(self) -> bool:
        return any(word in SOUND_ALIKES for word in self.words)

    @property
    def grammar(self) -> list[str]:
        """Each way in which Vosk can write it. With no other choice, all speech would match."""
        choices = [SOUND_ALIKES.get(word, (word,)) for word in self.words]
        typed = map(" ".join, itertools.product(*choices)) if self.is_known else ()
        return [*typed, *self.heard_as, OTHER_SPEECH]

    @property
    def key(self) -> "Phrase":
        """Its shortest ending that stands out. Noise drowns a first word such as "hey"."""
        endings = (replace(self, words=self.words[-count:]) for count in range(1, len(self.words)))
        return next((ending for ending in endings if ending.letters >= KEY_LETTERS), self)

    def is_in(self, text: str) -> bool:
        return re.search(rf"{self._pattern}\b", text.lower()) is not None

    def begins_a_word_of(self, text: str) -> bool:
        """As "stop" does in "it stopped"."""
        return re.search(self._pattern, text.lower()) is not None

    def removed_from_start(self, text: str) -> str:
        return re.sub(rf"^(?:\W*{self._pattern}\b\W*)+", "", text, flags=re.IGNORECASE)

    @property
    def _pattern(self) -> str:
        choices = ("|".join([word, *SOUND_ALIKES.get(word, ())]) for word in self.words)
        typed = r"\W+".join(rf"\b(?:{choice})" for choice in choices)
        ways = (*self.heard_as, *self.written_as)
        taught = (r"\b" + r"\W+".join(words_of(each)) for each in ways)
        return f"(?:{'|'.join([typed, *taught])})"


def words_of(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+(?:'\w+)*", text.lower().replace("\u2019", "'")))
