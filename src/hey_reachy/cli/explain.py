"""The `explain` command."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from hey_reachy.core.errors import AssistantError, UsageError
from hey_reachy.core.events import to_json
from hey_reachy.core.terminal import DebugFlag, JsonFlag, ProfileName, claim_stdout, log_details
from hey_reachy.launcher.assets import Assets
from hey_reachy.pipeline.queue.request import Task
from hey_reachy.settings import load_settings
from hey_reachy.skills import plan
from hey_reachy.wiring.mode import Mode
from hey_reachy.words.reader import Clause
from hey_reachy.words.wording import plain_words


def explain(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(help="The words of a request.")],
    *,
    json: JsonFlag = False,
    profile: ProfileName = None,
    debug: DebugFlag = False,
) -> None:
    """Print the plan for some words, and the stage that made it. Nothing is run."""
    from hey_reachy.cli.running import started
    from hey_reachy.pipeline.understanding.feature import the_router
    from hey_reachy.pipeline.wake.feature import the_brain

    if debug:
        log_details()
    out, settings = claim_stdout(), load_settings(reachy_camera="none")
    assets = Assets.for_command(context.obj)
    with started(settings, assets, Mode(dry_run=True, profile=profile)) as app:
        action = the_router(app).spoken(" ".join(text))
        if isinstance(action, AssistantError):
            raise action
        if action is None:
            raise UsageError("There are no words to explain.")
        made = the_brain(app).explain(action) if isinstance(action, Task) else None
    stage, steps = (made.stage, list(_described(made.steps))) if made else ("sentences", ["stop"])
    clauses = list(map(_reading_of, made.clauses if made else ()))
    lines = [f"stage: {stage}", *(f"{number}. {step}" for number, step in enumerate(steps, 1))]
    lines += ("read: {act}, {skill} ({certainty:.0%}): {words}".format(**e) for e in clauses)
    facts = {"stage": stage, "steps": steps, "clauses": clauses}
    print(to_json(facts) if json else "\n".join(lines), file=out, flush=True)


def _reading_of(clause: Clause) -> dict[str, Any]:
    """Each value stands in brackets, after its role."""
    words = plain_words(clause.text)
    for value in reversed(clause.values):
        words[value.places.start : value.places.stop] = [f"[{value.role}: {value.text}]"]
    skill = " ".join([clause.skill, next(iter(clause.ways))]).strip()
    certainty = round(clause.skills[clause.skill], 2)
    return {"act": clause.act, "skill": skill, "certainty": certainty, "words": " ".join(words)}


def _described(steps: plan.Steps) -> Iterator[str]:
    for step in steps:
        match step:
            case plan.Say():
                yield f"say {to_json(step.text)}"
            case plan.Call():
                yield f"call {step.tool} {to_json(step.arguments)}" + (
                    f", which is {step.values}" if step.values is not None else ""
                )
            case plan.Lookup():
                yield from _described(step.calls)
                yield "say what was found"
            case plan.Ask():
                yield f"ask {to_json(step.question)}, and wait with {step.call.tool}"
            case plan.If():
                yield from _described(step.check)
                answer = "yes" if step.wanted else "no"
                yield from (f"if the answer is {answer}, {each}" for each in _described(step.then))
            case plan.Choose():
                yield f"let the model choose {' or '.join(step.skills)}"
            case plan.Talk():
                yield "let the model talk, with no tool"
            case plan.Converse():
                banned = f", but not {', '.join(sorted(step.forbidden))}" if step.forbidden else ""
                yield f"let the model call tools{banned}"
