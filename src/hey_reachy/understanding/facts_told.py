"""Code says a stored fact itself. A model may refuse to, or draw a wrong conclusion."""

from hey_reachy.language.locale import reply
from hey_reachy.language.reader import TALK, Clause, Reader
from hey_reachy.language.wording import content_words, listed, to_you
from hey_reachy.skills.plan import Say, Steps
from hey_reachy.understanding.situation import Situation

HEALTH = "health"
SURELY_HEALTH, PERHAPS_HEALTH = 0.5, 0.2
ANSWERS_FROM = 0.8  # a fact's score
TOUCHES_FROM = 0.5  # more than one shared word gives by chance
SURELY_GENERAL = 0.8
MOST_TOLD = 4


def health_told(clause: Clause, situation: Situation, reader: Reader) -> Steps:
    """The facts on health or safety that a question touches. The robot judges nothing."""
    is_on_health = clause.ways[HEALTH] >= PERHAPS_HEALTH
    near = situation.facts_on(clause.text)
    facts = [fact for score, fact in near if is_on_health or score >= TOUCHES_FROM]
    facts += situation.facts_touching(clause.text) if is_on_health else []
    return _told(
        [
            fact
            for fact in dict.fromkeys(facts)
            if any(each.ways[HEALTH] >= SURELY_HEALTH for each in reader.clauses(fact))
        ]
    )


def facts_told(clause: Clause, situation: Situation) -> Steps:
    if clause.skills[TALK] >= SURELY_GENERAL:
        return ()
    asked = content_words(clause.text)
    return _told(
        [
            fact
            for place, (score, fact) in enumerate(situation.facts_on(clause.text))
            if (score >= ANSWERS_FROM and not place)
            or (clause.skill != TALK and asked and asked <= content_words(fact))
        ]
    )


def _told(facts: list[str]) -> Steps:
    told = [to_you(each).rstrip(".") for each in facts[:MOST_TOLD]]
    return (Say(reply("you_told_me", fact=listed(told))),) if told else ()
