"""Plans that need no one skill: what it last said, what it can do, and the morning's briefing."""

from datetime import datetime

from hey_reachy.language.locale import reply
from hey_reachy.language.moments import spoken_clock
from hey_reachy.language.wording import listed, some_of
from hey_reachy.skills.plan import Call, Say, Steps
from hey_reachy.skills.skill import BUILT_IN
from hey_reachy.understanding.situation import Situation

MOST_ADDED_NAMED = 4


def said_again(situation: Situation) -> Steps:
    replies = [turn.reply for turn in situation.past if turn.reply]
    return (Say(replies[-1] if replies else reply("nothing_said")),)


def abilities(situation: Situation) -> Steps:
    skills = [each for each in situation.skills.values() if situation.name_for(each.name)]
    own = [each.traits.ability for each in skills if each.traits.ability]
    added = [each.spoken_name for each in skills if each.origin != BUILT_IN]
    more = reply("added_abilities", names=some_of(added, MOST_ADDED_NAMED)) if added else ""
    return (Say(reply("abilities", abilities=listed([*own, reply("answering")])) + more),)


def briefing(situation: Situation) -> Steps:
    calls = (
        Call(each.name, each.traits.briefing)
        for each in situation.skills.values()
        if each.traits.briefing is not None and situation.name_for(each.name)
    )
    return (Say(reply("good_morning", time=spoken_clock(datetime.now()))), *calls)
