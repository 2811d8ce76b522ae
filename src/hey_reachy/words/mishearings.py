"""Repairs the slips that recognisers make in the robot's own commands."""

import re

_STEP_BEGINS = r"(^|\b(?:and|then|please|you) )"
_STEP_ENDS = r"\W*(?:$|and|then|than|please)"
_COUNT = r"(?:once|twice|(?:one|two|three|four|five|[1-5]) times?)"
_NUMBERS = {"won": "one", "too?": "two", "[ft]ree": "three", "for": "four", "sicks": "six"}
_SLIPS = (
    *((rf"\b{heard}(?= times{_STEP_ENDS})", meant) for heard, meant in _NUMBERS.items()),
    (r"\bwon time\b", "one time"),
    (r"(times|twice|once) than\b", r"\1 then"),
    (
        rf"{_STEP_BEGINS}(?:not|knock|no|knot|gnawed|nord)"
        rf"(?= (?:{_COUNT}|your head(?: {_COUNT})?){_STEP_ENDS})",
        r"\1nod",
    ),
    (r"\b(your|the|both) (?:and|an) ten(?:nis|ors| (?:nurse|years|us))\b", r"\1 antennas"),
    (rf"{_STEP_BEGINS}luck(?= (?:up|down|left|right|a ?round)\b)", r"\1look"),
    (r"\b(to the|to your|degrees|look|turn) (?:w?rite|wright)\b(?=\W*(?:$|and|then))", r"\1 right"),
    (r"\b(head|body|degrees) (to the )?lift\b", r"\1 \2left"),
    (r"\b(you|can) sea\b", r"\1 see"),
    (r"\b(bed|bath) room\b", r"\1room"),
    (r"\b(?:shape|sheikh)(?= your head)", "shake"),
    (r"\b(shake|nod|tilt|turn|wiggle) you're\b", r"\1 your"),
)


def repair_slips(transcript: str) -> str:
    for heard, meant in _SLIPS:
        transcript = re.sub(heard, meant, transcript, flags=re.IGNORECASE)
    return transcript
