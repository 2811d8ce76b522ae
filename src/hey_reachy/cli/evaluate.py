"""The `eval` command."""

import logging
import queue
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hey_reachy.core.errors import UsageError
from hey_reachy.core.events import Event, WakeFinished
from hey_reachy.core.json_lines import to_json
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.core.parts import Parts
from hey_reachy.core.settings import Settings
from hey_reachy.core.terminal import DebugFlag, JsonFlag, claim_stdout, log_details, print_rows
from hey_reachy.features.folders import load_settings, modules_named
from hey_reachy.launcher.assets import Assets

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
    from hey_reachy import app
    from hey_reachy.cli.running import submit_typed
    from hey_reachy.evaluation.cases import built_in_cases, copy_tools, read_cases
    from hey_reachy.evaluation.scores import Result, scores_of
    from hey_reachy.features.brain.brain import Brain
    from hey_reachy.features.brain.priming import Primer
    from hey_reachy.features.gate.answers import Answers
    from hey_reachy.features.gate.gate import thing_for
    from hey_reachy.features.tools.registry import Registry
    from hey_reachy.skills.toolbox import defaults_of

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
        settings = load_settings(session_memory=False, reachy_camera="none", **apart)
        for file in () if files else modules_named("demo"):
            Parts(settings).call(file.load_demo)
        if added_tools and not files:
            copy_tools("held_out", Path(scratch) / "tools")
        assets = Assets.for_command(context.obj, settings[Settings])
        with app.assistant(settings, assets, Mode(dry_run=True, blind=True), [collect]) as parts:
            log.info("Warming the model up.")
            parts[Primer].prime(settings[Settings].wake_timeout_seconds)
            parts[Lifetime].announce_ready()
            defaults = {name: defaults_of(e.tool) for name, e in parts[Registry].skills().items()}
            things = filter(None, map(thing_for, parts[Registry].skills().values()))
            first_uses = [(each.id,) for each in things if not each.least]
            for number, case in enumerate(cases, start=1):
                submit_typed(lambda: parts, [case.request])
                wake = wakes.get(timeout=10)
                if (asked := parts[Answers].pending) and asked.ask.things in first_uses:
                    # An owner answers this only once for each tool.
                    submit_typed(lambda: parts, ["yes"])
                    wake = replace(wakes.get(timeout=10), model_calls=wake.model_calls)
                parts[Brain].close_question()  # the next case is no answer to it
                results.append(Result(case, wake, case.is_met(wake, defaults)))
                calls = "; ".join(f"{use.name} {to_json(use.input)}" for use in wake.tools)
                verdict = (
                    "right"
                    if results[-1].right
                    else f"WRONG ({calls or 'no call'}, {wake.outcome})"
                )
                log.info("%d/%d %s: %s %s", number, count, case.request, verdict, wake.reply)
    if out:
        print(*map(to_json, scores_of(results)), sep="\n", file=out, flush=True)
    else:
        print(f"{wake.model} on {wake.backend}. Calls are a mean, and times a median.")
        print_rows([row | {"accuracy": f"{row['accuracy']:.0%}"} for row in scores_of(results)], "")
