"""Who is in view: whether a picture is worth asking about, and what the answer says."""

import re
from dataclasses import dataclass, field

import numpy as np

from hey_reachy.features.eyes.camera import Frame
from hey_reachy.features.eyes.feeds import Picture

# A small model says yes to most questions, so it is asked for a caption.
QUESTION = "Describe this picture in one sentence."
GLANCES_UNTIL_GONE = 3
CHANGE_LEVELS, CHANGE_SHARE = 14, 0.01  # of 255, in this share of a thumbnail's cells
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# For each kind, the words for one and for several.
_KINDS = {
    "human": (
        "person|human|man|woman|child|boy|girl|baby|toddler|kid|lady|guy|someone|somebody"
        "|adult|teenager|individual|player|skateboarder|surfer|skier|chef|worker|astronaut",
        "people|persons|humans|men|women|children|boys|girls|kids|ladies|guys|adults|teenagers"
        "|individuals|players|workers|crowd|family",
    ),
    "cat": ("cat|kitten|kitty|tabby(?! cat)", "cats|kittens"),
}
_ABSENT = re.compile(r"(?:\b(?:no|not|without|nobody|neither)\b|n't\b)(?:(?!\bbut\b)[^.;])*")


def counts_in(description: str) -> dict[str, int]:
    """How many of each kind it names."""
    text = _ABSENT.sub("", description.lower())
    text = re.sub(r"\b(?:cat|baby) (?:bed|toy|tree|food|flap|door|monitor)\b|man-made", "", text)
    counts = {}
    for kind, (one, several) in _KINDS.items():
        singles = len(re.findall(rf"\ban? (?:[\w-]+ ){{0,3}}?(?:{one})\b", text))
        groups = re.findall(
            rf"(?:\b({'|'.join(_NUMBERS)}|\d+) (?:\w+ ){{0,3}}?)?\b(?:{several})\b", text
        )
        sizes = [int(n) if n.isdigit() else _NUMBERS.index(n) if n else 2 for n in groups]
        counts[kind] = max(singles, *sizes, int(bool(re.search(rf"\b(?:{one})\b", text))))
    return counts


def thumbnail_of(frame: Frame) -> Picture:
    """Without its mean, so that a cloud or a lamp changes little."""
    import cv2

    small = cv2.resize(frame.picture, (32, 24), interpolation=cv2.INTER_AREA).mean(axis=2)
    return small - small.mean()


def has_changed(thumbnail: Picture, earlier: Picture | None) -> bool:
    return earlier is None or bool(np.mean(abs(thumbnail - earlier) > CHANGE_LEVELS) > CHANGE_SHARE)


@dataclass
class Visitors:
    """Tells an arrival from a visitor whom the model missed for a moment."""

    _misses: dict[str, int] = field(default_factory=dict)

    def changes(self, counts: dict[str, int]) -> list[str]:
        """The kinds that have come or gone with this glance."""
        before = set(self._misses)
        misses = {kind: missed + 1 for kind, missed in self._misses.items()}
        misses |= {kind: 0 for kind, count in counts.items() if count}
        self._misses = {kind: n for kind, n in misses.items() if n < GLANCES_UNTIL_GONE}
        return sorted(before ^ set(self._misses), reverse=True)
