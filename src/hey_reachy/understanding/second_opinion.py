"""Settles a doubt about the tools that an owner has added, by the model's own description.

A small model chooses badly from a list. But it says well what a tool for some words would do, and
that sentence is far more like the right tool's docstring than the words were.
"""

import math
from collections.abc import Mapping

from hey_reachy.language.locale import phrases
from hey_reachy.language.sentence_encoder import SentenceEncoder
from hey_reachy.language.wording import content_words, plain_words
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.understanding.clause import Clause
from hey_reachy.understanding.moods import Mood
from hey_reachy.understanding.readings import SURE, Reading
from hey_reachy.understanding.shortlist import name_bonus

# The tuning sets of `eval` chose these.
WORTH_ASKING = 0.05  # the shortlist's probability for the likeliest added tool
AGREES = 0.47  # the description's likeness, with the shortlist's log odds weighed in
LIKENESS_A_NAT = 0.05
MOST_NATS = 3.0
RESTATES = 0.62  # from this likeness, the description may stand in for the words


def tools_in_doubt(reading: Reading, skills: Mapping[str, Skill]) -> dict[str, float]:
    """The added tools that the clause may be for, with the likeliest first."""
    added = [
        (name, probability)
        for name, probability in reading.probabilities.items()
        if name in skills and skills[name].origin != BUILT_IN
    ]
    is_in_general = reading.clause.mood == Mood.QUESTION and phrases("generalising").found_in(
        plain_words(reading.clause.text)
    )
    least = SURE if is_in_general else WORTH_ASKING
    return dict(added) if added and added[0][1] >= least else {}


def described_tool(
    description: str, doubts: Mapping[Skill, float], encoder: SentenceEncoder
) -> tuple[Skill | None, bool]:
    """Also whether the description says just what that tool does."""
    likeness = {
        skill: max(encoder.likeness(description, [skill.about, skill.summary])) for skill in doubts
    }

    def score(skill: Skill) -> float:
        nats = math.log(max(doubts[skill], 1e-9) / max(1 - doubts[skill], 1e-9))
        nats = min(max(nats, -MOST_NATS), MOST_NATS)
        return (
            likeness[skill] + name_bonus(skill, content_words(description)) + LIKENESS_A_NAT * nats
        )

    best = max(doubts, key=score)
    return best if description and score(best) >= AGREES else None, likeness[best] >= RESTATES


def is_general(clause: Clause, description: list[str]) -> bool:
    """Whether the model takes a question on a tool's topic to be about the world."""
    words = plain_words(clause.text)
    is_definite = phrases("definite", "asking_when").found_in(words)
    informs = phrases("informing").opens(description) and not is_definite
    return clause.may_be_general and (informs or phrases("explaining").opens(description))
