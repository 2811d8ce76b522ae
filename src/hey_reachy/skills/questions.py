"""The robot's questions about a call: for a value that is missing, or for a yes."""

import re

from hey_reachy.skills.plan import Arguments, Ask, Call
from hey_reachy.skills.schema import Parameter
from hey_reachy.skills.skill import Skill
from hey_reachy.words.locale import phrases, reply
from hey_reachy.words.wording import listed, plain_words, some_of, to_you

MOST_NAMED_CHOICES = 5


def call_or_question(skill: Skill, arguments: Arguments, ask: str = "") -> Call | Ask:
    """`ask` is the wording for a missing value, in place of the skill's own."""
    call = Call(skill.name, arguments)
    if not (missing := missing_value(skill, arguments)):
        return call
    question = ask or skill.words.questions.get(missing.name) or question_for(missing)
    return Ask(question, call, missing.name)


def missing_value(skill: Skill, arguments: Arguments) -> Parameter | None:
    required = (each for each in skill.parameters.values() if each.is_required)
    return next((each for each in required if each.name not in arguments), None)


def deed_in_words(skill: Skill, arguments: Arguments) -> str:
    """They follow "shall I". An added tool has only its name and docstring to go by."""
    given = {
        name: to_you(spoken_value(each)).replace(";", ",")
        for name, each in arguments.items()
        if each != "" and not str(each).startswith("#")  # ids mean nothing to a listener
    }
    for wording in skill.words.deed:
        condition, _, deed = wording.rpartition(": ")  # as in "change=add: add {when}"
        name, _, wanted = condition.partition("=")
        if given.get(name, "") == wanted and {*re.findall(r"{(\w+)}", deed)} <= given.keys():
            return deed.format(**given)
    is_a_deed = phrases("verbs", "reading_verbs").opens(plain_words(skill.summary))
    deed = skill.summary[:1].lower() + skill.summary[1:]
    named = (
        spoken_value(value)
        if name in phrases("switch_names", "question_words")
        else f"{spoken_value(name)} {spoken_value(value)}"
        for name, value in arguments.items()
    )
    deed = deed if is_a_deed else reply("use_tool", name=skill.spoken_name)
    return reply("with_values", deed=deed, values=listed(list(named))) if arguments else deed


def question_for(parameter: Parameter) -> str:
    name, told = parameter.spoken_name, parameter.description.partition(". ")[0].rstrip(".")
    if parameter.choices:
        choices = some_of(list(map(spoken_value, parameter.choices)), MOST_NAMED_CHOICES, "or")
        return reply("which_of", name=name, choices=choices)
    if parameter.kind == "boolean":
        return reply("on_or_off" if name in phrases("switch_names") else "yes_or_no", name=name)
    if name in phrases("question_words"):
        return f"{name.capitalize()}?"
    if phrases("askable").opens(plain_words(told)):
        return f"{told[0].upper()}{told[1:]}?"
    if name in phrases("prepositions"):
        return reply("whom", name=name.capitalize())
    if parameter.is_number and name.endswith(tuple(phrases("present_endings").all)):
        return reply("how_many", name=name)
    is_free = parameter.is_number or name in phrases("message_names")
    return reply("what" if is_free else "which", name=name)


def spoken_value(value: object) -> str:
    if isinstance(value, list):
        return listed(list(map(spoken_value, value)))
    return reply(str(value).lower()) if isinstance(value, bool) else str(value).replace("_", " ")
