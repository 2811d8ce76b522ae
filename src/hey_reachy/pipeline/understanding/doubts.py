"""Where the speech may have been other words, asks about what those would do in another way."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from hey_reachy.skills.plan import Ask, Call, Lookup, Option, Plan, Step
from hey_reachy.skills.questions import deed_in_words, spoken_value
from hey_reachy.skills.skill import BUILT_IN, Skill
from hey_reachy.words.locale import phrases, reply
from hey_reachy.words.number_words import ordinal
from hey_reachy.words.reader import Act
from hey_reachy.words.wording import listed, plain

ASKS_FROM = 0.2  # the share of the odds that the other words must have


def with_doubts(
    plan: Plan, rivals: Iterable[tuple[Plan, float]], skills: Mapping[str, Skill]
) -> Plan:
    """A move or an answer harms nothing, so only a change is asked about."""
    calls = [each for each in plan.steps if isinstance(each, Call) and each.tool in skills]
    changes = [each for each in calls if skills[each.tool].effect == "changes"]
    others = [each for each in rivals if _makes_sense(each[0])] if changes else []
    for call in changes:
        nearest = [(_nearest(call, rival.steps), share) for rival, share in others]
        unlike = [(e, share) for e, share in nearest if not e or _differing(call, e)]
        if sum(share for _, share in unlike) >= ASKS_FROM:
            ask = _question(skills[call.tool], call, unlike[0][0])
            return replace(plan, steps=tuple(ask if e is call else e for e in plan.steps))
    return plan


def gist(value: object) -> str:
    """The same for "at 4am on the 15th" and "four a.m. the fifteenth"."""
    text = re.sub(
        r"(\d+)(?:st|nd|rd|th)\b", lambda e: ordinal(int(e[1])), plain(spoken_value(value))
    )
    words = re.sub(r"(?<=\d) ?([ap]) ?m\b", r"\1m", text).split()
    return re.sub(r"[^\w-]|(?<=\D)-", "", "".join(phrases("small_words").removed_from(words)))


def _makes_sense(plan: Plan) -> bool:
    is_a_ban = any(each.act in (Act.BAN, Act.CALL_OFF) for each in plan.clauses)
    return is_a_ban or any(isinstance(each, Call | Ask | Lookup) for each in plan.steps)


def _nearest(call: Call, steps: Sequence[Step]) -> Call | None:
    calls = (each.call if isinstance(each, Ask) else each for each in steps)
    alike = (each for each in calls if isinstance(each, Call) and each.tool == call.tool)
    return min(alike, key=lambda each: len(_differing(call, each)), default=None)


def _differing(one: Call, other: Call) -> list[str]:
    def sound(value: object) -> str:
        """Without its vowels, as nobody could answer "Mia or Mya?"."""
        return re.sub(r"[aeiouyh]|(\D)(?=\1)", "", gist(value))

    first, second = one.arguments, other.arguments
    return [e for e in first | second if sound(first.get(e, "")) != sound(second.get(e, ""))]


def _question(skill: Skill, call: Call, rival: Call | None) -> Ask:
    """About the one value that is in doubt, or else about the whole deed."""
    names = _differing(call, rival) if rival else []
    if not (rival and len(names) == 1 and names[0] in call.arguments.keys() & rival.arguments):
        return Ask(reply("confirm", deed=deed_in_words(skill, call.arguments)), call)
    options = tuple(Option(spoken_value(each.arguments[names[0]]), each) for each in (call, rival))
    choices = listed([each.words for each in options], "or")
    key = "which_one" if skill.origin == BUILT_IN else "which_of"
    question = reply(key, name=spoken_value(names[0]), choices=choices, names=choices)
    return Ask(question, Call(call.tool), options=options)
