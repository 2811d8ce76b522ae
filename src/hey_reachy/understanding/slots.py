"""The types of value that a sentence template can hold. Skills bring more of their own."""

from collections.abc import Mapping

from hey_reachy.language.amounts import count_of, is_angle, times_of
from hey_reachy.language.locale import phrases
from hey_reachy.language.wording import number_of
from hey_reachy.skills.skill import SlotReader

Slots = Mapping[str, SlotReader]

FREE_TEXT = frozenset({"any", "text"})
"""These have any length."""
AS_SAID = FREE_TEXT | {"sum"}
"""These keep the user's own spelling and signs."""
SETS = {"count": "times", "emotion": "name", "feeling": "name", "emotion_verb": "name"}
"""The argument that a slot sets, where it does not have the slot's name."""


def common_slots() -> dict[str, SlotReader]:
    return {
        "times": times_of,
        "count": lambda text: None if text in phrases("multiples") else count_of(text),
        "number": number_of,
        "negative": lambda text: -n if (n := number_of(text)) and n < 0 else None,
        "angle": lambda text: text if is_angle(text) else None,
        "any": lambda text: text,
        "text": _text,
    }


def _text(text: str) -> str | None:
    return text if phrases("vague", "small_words", "fillers").removed_from(text.split()) else None
