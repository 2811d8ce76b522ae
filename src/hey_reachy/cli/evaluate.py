"""The `eval` command."""

import logging
import queue
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hey_reachy.core.errors import UsageError
from hey_reachy.core.events import Event, WakeFinished, to_json
from hey_reachy.core.terminal import DebugFlag, JsonFlag, claim_stdout, log_details, print_rows
from hey_reachy.launcher.assets import Assets
from hey_reachy.pipeline.models.settings import ModelSettings
from hey_reachy.settings import load_settings
from hey_reachy.wiring.mode import Mode

log = logging.getLogger(__name__)


def evaluate(
    context: typer.Context,
    files: Annotated[
        list[Path] | None, typer.Argument(help="Your own cases, in place of ours.")
    ] = None,
    *,
    kind: Annotated[list[str] | None, typer.Option(help="Only this kind. Repeatable.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only this many, spread evenly.")] = None,
    added_tools: Annotated[
        bool, typer.Option("--added-tools", help="Score our requests for tools that owners add.")
    ] = False,
    json: JsonFlag = False,
    debug: DebugFlag = False,
) -> None:
    """Score the configured model on a set of requests. Nothing moves, speaks or is stored."""
    from hey_reachy.cli.running import started, submit_typed
    from hey_reachy.evaluation.cases import (
        Result,
        built_in_cases,
        copy_tools,
        read_cases,
        scores_of,
    )
    from hey_reachy.pipeline.toolbox.feature import the_gate_answers, the_toolbox
    from hey_reachy.pipeline.toolbox.gate import thing_for
    from hey_reachy.pipeline.wake.feature import the_brain, the_primer
    from hey_reachy.skills.built_in import defaults_of

    if debug:
        log_details()
    cases = [case for file in files or () for case in read_cases(file)] or built_in_cases(
        "added_tools/held_out" if added_tools else "held_out"
    )
    kinds = ", ".join(dict.fromkeys(case.kind for case in cases))
    if not (cases := [case for case in cases if not kind or case.kind in kind]):
        raise UsageError(f"No case is of that kind. The kinds are: {kinds}.")
    count = min(limit or len(cases), len(cases))
    cases = [cases[number * len(cases) // count] for number in range(count)]
    out = claim_stdout() if json else None
    wakes: queue.Queue[WakeFinished] = queue.Queue(1)

    def collect(event: Event) -> None:
        if isinstance(event, WakeFinished):
            wakes.put(event)

    results = []
    with tempfile.TemporaryDirectory() as scratch:
        # Our cases ask about the demo tables, and yours about yours.
        apart = {} if files else {"reachy_data_dir": scratch, "datalake_backend": "local"}
        settings = load_settings(None, session_memory=False, reachy_camera="none", **apart)
        if added_tools and not files:
            copy_tools("held_out", Path(scratch) / "tools")
        assets = Assets.for_command(context.obj)
        with started(settings, assets, Mode(dry_run=True, blind=True), [collect]) as app:
            for load_demo in (e for each in app.whole.features if not files for e in each.demos):
                load_demo(app)
            log.info("Warming the model up.")
            the_primer(app).prime(settings[ModelSettings].wake_timeout_seconds)
            app.whole.announce_ready()
            defaults = {name: defaults_of(e.tool) for name, e in the_toolbox(app).skills().items()}
            things = filter(None, map(thing_for, the_toolbox(app).skills().values()))
            first_uses = [(each.id,) for each in things if not each.least]
            for number, case in enumerate(cases, start=1):
                submit_typed(app, [case.request])
                wake = wakes.get(timeout=10)
                if (asked := the_gate_answers(app).pending) and asked.ask.things in first_uses:
                    # An owner answers this only once for each tool.
                    submit_typed(app, ["yes"])
                    wake = replace(wakes.get(timeout=10), model_calls=wake.model_calls)
                the_brain(app).close_question()  # the next case is no answer to it
                results.append(Result(case, wake, case.is_met(wake, defaults)))
                calls = "; ".join(f"{use.name} {to_json(use.input)}" for use in wake.tools)
                wrong = f"WRONG ({calls or 'no call'}, {wake.outcome})"
                verdict = "right" if results[-1].right else wrong
                log.info("%d/%d %s: %s %s", number, count, case.request, verdict, wake.reply)
    if out:
        print(*map(to_json, scores_of(results)), sep="\n", file=out, flush=True)
    else:
        print(f"{wake.model} on {wake.backend}. Calls are a mean, and times a median.")
        print_rows([row | {"accuracy": f"{row['accuracy']:.0%}"} for row in scores_of(results)], "")
