"""Plans that need no one skill: doing or saying it again, what it can do, and the briefing."""

from datetime import datetime

from hey_reachy.language.locale import reply
from hey_reachy.language.moments import spoken_clock
from hey_reachy.language.wording import listed, some_of
from hey_reachy.skills.plan import Call, Say, Step, Steps
from hey_reachy.skills.skill import BUILT_IN
from hey_reachy.understanding.follow_ups import earlier_wordings
from hey_reachy.understanding.questions import call_or_question
from hey_reachy.understanding.steps import StepMaker

MOST_ADDED_NAMED = 4


def said_again(maker: StepMaker) -> Steps:
    situation = maker.situation
    replies = [turn.reply for turn in situation.past if turn.reply]
    return (Say(replies[-1] if replies else reply("nothing_said")),)


def abilities(maker: StepMaker) -> Steps:
    situation = maker.situation
    skills = [each for each in situation.skills.values() if situation.name_for(each.name)]
    own = [each.traits.ability for each in skills if each.traits.ability]
    added = [each.spoken_name for each in skills if each.origin != BUILT_IN]
    more = reply("added_abilities", names=some_of(added, MOST_ADDED_NAMED)) if added else ""
    return (Say(reply("abilities", abilities=listed([*own, reply("answering")])) + more),)


def briefing(maker: StepMaker) -> Steps:
    situation = maker.situation
    calls = (
        Call(each.name, each.traits.briefing)
        for each in situation.skills.values()
        if each.traits.briefing is not None and situation.name_for(each.name)
    )
    return (Say(reply("good_morning", time=spoken_clock(datetime.now()))), *calls)


def done_again(maker: StepMaker) -> Steps:
    situation, steps = maker.situation, list[Step]()
    if not situation.past:
        return (Say(reply("nothing_to_repeat")),)
    for call in situation.past[-1].calls:
        skill = situation.skills.get(call.tool)
        if skill and skill.traits.is_a_lookup:
            *earlier, last = earlier_wordings(situation.past, skill, maker.added.reader)
            for clause in maker.added.reader.clauses(last, skill.name)[-1:]:
                return maker.of_skill(skill, maker.wording(clause, earlier=earlier))
        elif skill and skill.traits.repeatable:
            steps.append(call_or_question(skill, call.arguments))
    return maker.bound(steps) or (Say(situation.past[-1].reply),)


OWN_AFFAIRS = {
    "again": done_again,
    "say_again": said_again,
    "abilities": abilities,
    "briefing": briefing,
}
