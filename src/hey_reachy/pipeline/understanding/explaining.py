"""Puts a plan into words, for `explain`."""

from collections.abc import Iterator
from typing import Any

from hey_reachy.core.events import to_json
from hey_reachy.skills import plan
from hey_reachy.words.reader import Clause
from hey_reachy.words.wording import plain_words


def reading_of(clause: Clause) -> dict[str, Any]:
    """Each value stands in brackets, after its role."""
    words = plain_words(clause.text)
    for value in reversed(clause.values):
        words[value.places.start : value.places.stop] = [f"[{value.role}: {value.text}]"]
    skill = " ".join([clause.skill, clause.way]).strip()
    certainty = round(clause.skills[clause.skill], 2)
    return {"act": clause.act, "skill": skill, "certainty": certainty, "words": " ".join(words)}


def steps_in_words(steps: plan.Steps) -> Iterator[str]:
    for step in steps:
        match step:
            case plan.Say():
                yield f"say {to_json(step.text)}"
            case plan.Call():
                yield f"call {step.tool} {to_json(step.arguments)}" + (
                    f", which is {step.values}" if step.values is not None else ""
                )
            case plan.Lookup():
                yield from steps_in_words(step.calls)
                yield "say what was found"
            case plan.Ask():
                yield f"ask {to_json(step.question)}, and wait with {step.call.tool}"
            case plan.If():
                yield from steps_in_words(step.check)
                answer = "yes" if step.wanted else "no"
                yield from (
                    f"if the answer is {answer}, {each}" for each in steps_in_words(step.then)
                )
            case plan.Choose():
                yield f"let the model choose {' or '.join(step.skills)}"
            case plan.Talk():
                yield "let the model talk, with no tool"
            case plan.Converse():
                banned = f", but not {', '.join(sorted(step.forbidden))}" if step.forbidden else ""
                yield f"let the model call tools{banned}"
