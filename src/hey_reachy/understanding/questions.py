"""The last check on every call that words led to: it is whole, and they surely asked for it."""

from hey_reachy.language.locale import phrases, reply
from hey_reachy.language.wording import listed, plain_words, some_of
from hey_reachy.skills.plan import Arguments, Ask, Call
from hey_reachy.skills.schema import Parameter
from hey_reachy.skills.skill import Skill

MOST_NAMED_CHOICES = 5
CONFIRM, CONFIRM_NOW = "confirm", "confirm_now"


def call_or_question(
    skill: Skill, arguments: Arguments, doubt: str = "", ask: str = ""
) -> Call | Ask:
    """`doubt` is the key of a question to ask anyway. `ask` is the wording for a missing value."""
    call, missing = Call(skill.name, arguments), missing_value(skill, arguments)
    if doubt:
        return Ask(reply(doubt, deed=deed_in_words(skill, arguments)), call)
    return Ask(ask or question_for(missing), call, missing.name) if missing else call


def missing_value(skill: Skill, arguments: Arguments) -> Parameter | None:
    required = (each for each in skill.parameters.values() if each.is_required)
    return next((each for each in required if each.name not in arguments), None)


def deed_in_words(skill: Skill, arguments: Arguments) -> str:
    """They follow "shall I"."""
    is_a_deed = phrases("verbs", "reading_verbs").opens(plain_words(skill.summary))
    deed = skill.summary[:1].lower() + skill.summary[1:]
    named = (
        _spoken(value)
        if name in phrases("switch_names", "question_words")
        else f"{_spoken(name)} {_spoken(value)}"
        for name, value in arguments.items()
    )
    deed = deed if is_a_deed else reply("use_tool", name=skill.spoken_name)
    return reply("with_values", deed=deed, values=listed(list(named))) if arguments else deed


def question_for(parameter: Parameter) -> str:
    name, told = parameter.spoken_name, parameter.description.partition(". ")[0].rstrip(".")
    if parameter.choices:
        choices = some_of(list(map(_spoken, parameter.choices)), MOST_NAMED_CHOICES, "or")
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
    return reply(
        "what" if parameter.is_number or name in phrases("message_names") else "which", name=name
    )


def _spoken(value: object) -> str:
    if isinstance(value, list):
        return listed(list(map(_spoken, value)))
    return reply(str(value).lower()) if isinstance(value, bool) else str(value).replace("_", " ")
