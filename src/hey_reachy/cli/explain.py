"""The `explain` command."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from hey_reachy.core.errors import AssistantError, UsageError
from hey_reachy.core.json_lines import to_json
from hey_reachy.core.mode import Mode
from hey_reachy.core.settings import Settings
from hey_reachy.core.terminal import DebugFlag, JsonFlag, ProfileName, claim_stdout, log_details
from hey_reachy.features.folders import load_settings
from hey_reachy.launcher.assets import Assets

if TYPE_CHECKING:
    from hey_reachy.skills.plan import Steps


def explain(
    context: typer.Context,
    text: Annotated[list[str], typer.Argument(help="The words of a request.")],
    *,
    json: JsonFlag = False,
    profile: ProfileName = None,
    debug: DebugFlag = False,
) -> None:
    """Print the plan for some words, and the stage that made it. Nothing is run."""
    from hey_reachy import app
    from hey_reachy.features.brain.brain import Brain
    from hey_reachy.features.planning.routing import Router
    from hey_reachy.features.queue.request import Task

    if debug:
        log_details()
    out, settings = claim_stdout(), load_settings(reachy_camera="none")
    assets = Assets.for_command(context.obj, settings[Settings])
    with app.assistant(settings, assets, Mode(dry_run=True, profile=profile)) as parts:
        action = parts[Router].spoken(" ".join(text))
        if isinstance(action, AssistantError):
            raise action
        if action is None:
            raise UsageError("There are no words to explain.")
        plan = parts[Brain].explain(action) if isinstance(action, Task) else None
    stage, steps = (plan.stage, list(_described(plan.steps))) if plan else ("sentences", ["stop"])
    lines = [f"stage: {stage}", *(f"{number}. {step}" for number, step in enumerate(steps, 1))]
    print(
        to_json({"stage": stage, "steps": steps}) if json else "\n".join(lines),
        file=out,
        flush=True,
    )


def _described(steps: "Steps") -> Iterator[str]:
    from hey_reachy.skills import plan

    for step in steps:
        match step:
            case plan.Say():
                yield f"say {to_json(step.text)}"
            case plan.Call():
                yield f"call {step.tool} {to_json(step.arguments)}"
            case plan.Lookup():
                yield from _described(step.calls)
                yield "say what was found"
            case plan.Ask():
                yield f"ask {to_json(step.question)}, and wait with {step.call.tool}"
            case plan.If():
                yield from _described(step.check)
                answer = "yes" if step.wanted else "no"
                yield from (f"if the answer is {answer}, {each}" for each in _described(step.then))
            case plan.Fill():
                yield f"let the model copy {', '.join(step.names)} from the words"
                yield from _described((step.call,))
            case plan.Choose():
                yield f"let the model choose {' or '.join(step.skills)}, or none"
            case plan.Describe():
                yield f"let the model tell whether it is for {' or '.join(step.skills)}, or none"
            case plan.Talk():
                yield "let the model talk, with no tool"
            case plan.Converse():
                banned = f", but not {', '.join(sorted(step.forbidden))}" if step.forbidden else ""
                yield f"let the model call tools{banned}"
