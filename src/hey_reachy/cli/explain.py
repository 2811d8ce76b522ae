"""The `explain` command."""

from typing import Annotated

import typer

from hey_reachy.core.errors import AssistantError, UsageError
from hey_reachy.core.events import to_json
from hey_reachy.core.terminal import DebugFlag, JsonFlag, ProfileName, claim_stdout, log_details
from hey_reachy.launcher.assets import Assets
from hey_reachy.settings import load_settings
from hey_reachy.wiring.mode import Mode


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
    from hey_reachy.pipeline.queue.request import Task
    from hey_reachy.pipeline.understanding.explaining import reading_of, steps_in_words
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
    stage, steps = (
        (made.stage, list(steps_in_words(made.steps))) if made else ("sentences", ["stop"])
    )
    clauses = list(map(reading_of, made.clauses if made else ()))
    lines = [f"stage: {stage}", *(f"{number}. {step}" for number, step in enumerate(steps, 1))]
    lines += ("read: {act}, {skill} ({certainty:.0%}): {words}".format(**e) for e in clauses)
    facts = {"stage": stage, "steps": steps, "clauses": clauses}
    print(to_json(facts) if json else "\n".join(lines), file=out, flush=True)
