"""Words that are about the conversation: a yes, a choice, "again", or "what can you do?"."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from hey_reachy.pipeline.understanding.situation import Turn
from hey_reachy.pipeline.understanding.steps import StepMaker
from hey_reachy.skills.plan import Ask, Call, Say, Step, Steps
from hey_reachy.skills.questions import call_or_question
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.words.locale import phrases, reply, table
from hey_reachy.words.moments import spoken_clock
from hey_reachy.words.reader import Act, Reader
from hey_reachy.words.wording import listed, plain_words, some_of, stem

MOST_ADDED_NAMED = 4


def yes_or_no(text: str) -> bool | None:
    """None unless the whole text is one of them. A yes that the gate takes is never learned."""
    words = plain_words(text)
    if phrases("no", "call_offs").found_in(words):
        rest = phrases("no", "call_offs", "politeness", "sure").removed_from(words)
        return None if rest else False
    rest = phrases("yes", "politeness", "sure").removed_from(words)
    return True if phrases("yes").found_in(words) and not rest else None


def chosen_from(ask: Ask, answer: str) -> Steps:
    """By its words, or by its place. Empty where the answer names none of the options."""
    said = phrases("sign_offs", "hesitating").removed_from(plain_words(answer))
    if phrases("every_one").opens(said) and not _naming(phrases("every_one").removed_from(said)):
        return (ask.call,) if ask.call.arguments else tuple(each.call for each in ask.options)
    if " ".join(said) in phrases("none_of_them"):
        return (Say(reply("all_right")),)
    # The "one" of "the pasta one" is no number.
    kept = [w for n, w in enumerate(said) if w != "1" or not {"the", "that"} & {*said[:n]}]
    named = _naming(kept)
    found = [each for each in ask.options if named and named <= _naming(plain_words(each.words))]
    if not found and (place := table("words")["places"].get(" ".join(named))) is not None:
        found = list(ask.options[place:][:1])
    return (ask,) if found[1:] else tuple(each.call for each in found)


def _naming(words: list[str]) -> set[str]:
    joined = re.sub(r"(?:\b|(?<=\d))([ap]) ?m\b", r" \1m", " ".join(words)).split()
    kept = phrases("around_a_choice").removed_from(joined)
    return {stem(word) for word in kept if word == "am" or word not in phrases("small_words")}


def earlier_wordings(past: Sequence[Turn], skill: Skill, reader: Reader) -> list[str]:
    """The last whole request for the skill, and the words that have amended it since."""
    wordings: list[str] = []
    for turn in takewhile(lambda each: skill.name in (c.tool for c in each.calls), reversed(past)):
        clauses = reader.clauses(turn.request, skill.name)
        if not any(each.skill == "again" for each in clauses):
            wordings.insert(0, turn.request)
            if not any(each.act in (Act.CORRECTION, Act.SEQUEL) for each in clauses):
                break
    return wordings or [past[-1].request]


def said_again(maker: StepMaker) -> Steps:
    replies = [turn.reply for turn in maker.situation.past if turn.reply]
    return (Say(replies[-1] if replies else reply("nothing_said")),)


def abilities(maker: StepMaker) -> Steps:
    situation = maker.situation
    skills = [each for each in situation.skills.values() if situation.name_for(each.name)]
    own = [each.words.ability for each in skills if each.words.ability]
    added = [each.spoken_name for each in skills if each.origin != BUILT_IN]
    more = reply("added_abilities", names=some_of(added, MOST_ADDED_NAMED)) if added else ""
    return (Say(reply("abilities", abilities=listed([*own, reply("answering")])) + more),)


def briefing(maker: StepMaker) -> Steps:
    situation = maker.situation
    calls = (
        Call(each.name, each.words.briefing)
        for each in sorted(situation.skills.values(), key=lambda each: each.words.briefing_place)
        if each.words.briefing is not None and situation.name_for(each.name)
    )
    return (Say(reply("good_morning", time=spoken_clock(datetime.now()))), *calls)


def done_again(maker: StepMaker) -> Steps:
    situation, steps = maker.situation, list[Step]()
    if not situation.past:
        return (Say(reply("nothing_to_repeat")),)
    for call in situation.past[-1].calls:
        skill = situation.skills.get(call.tool)
        if skill and skill.workings.is_a_lookup:
            *earlier, last = earlier_wordings(situation.past, skill, maker.added.reader)
            for clause in maker.added.reader.clauses(last, skill.name)[-1:]:
                return maker.of_skill(skill, maker.wording(clause, earlier=earlier))
        elif skill and skill.traits.repeatable:
            steps.append(call_or_question(skill, call.arguments))
    return maker.bound(steps) or (Say(situation.past[-1].reply),)


PLANS_WITHOUT_A_TOOL = {
    "again": done_again,
    "say_again": said_again,
    "abilities": abilities,
    "briefing": briefing,
}
