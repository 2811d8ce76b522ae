"""The quick answers and the games need no part."""

from hey_reachy.abilities.answers.games import GameSkills
from hey_reachy.abilities.answers.skills import AnswerSkills
from hey_reachy.wiring.app import Feature

FEATURE = Feature(
    skills={AnswerSkills: lambda _: AnswerSkills(), GameSkills: lambda _: GameSkills()}
)
