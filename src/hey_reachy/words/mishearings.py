"""Repairs misheard values, and "not twice", which the reader may take for a correction."""

import re

_STEP_BEGINS = r"(^|\b(?:and|then|please|you) )"
_STEP_ENDS = r"\W*(?:$|and|then|than|please)"
_COUNT = r"(?:once|twice|(?:one|two|three|four|five|[1-5]) times?)"
_NUMBERS = {"won": "one", "too?": "two", "[ft]ree": "three", "for": "four", "sicks": "six"}
_SLIPS = (
    *((rf"\b{heard}(?= times{_STEP_ENDS})", meant) for heard, meant in _NUMBERS.items()),
    (r"\bwon time\b", "one time"),
    (r"\b(bed|bath) room\b", r"\1room"),
    (r"(times|twice|once) than\b", r"\1 then"),
    (
        rf"{_STEP_BEGINS}(?:not|knock|no|knot|gnawed|nord)"
        rf"(?= (?:{_COUNT}|your head(?: {_COUNT})?){_STEP_ENDS})",
        r"\1nod",
    ),
)


def repair_slips(transcript: str) -> str:
    for heard, meant in _SLIPS:
        transcript = re.sub(heard, meant, transcript, flags=re.IGNORECASE)
    return transcript
