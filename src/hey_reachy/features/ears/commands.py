"""The command that runs the listener alone, on files."""

import logging
from pathlib import Path
from typing import Annotated, Any

import typer

from hey_reachy.core.errors import UsageError
from hey_reachy.core.json_lines import to_json
from hey_reachy.core.settings import read_settings
from hey_reachy.core.terminal import DebugFlag, claim_stdout, log_details
from hey_reachy.features.ears.settings import EarSettings
from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)


def add_to(commands: typer.Typer) -> None:
    commands.command()(hear)


def hear(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(help="WAV, FLAC or Ogg files.")],
    *,
    no_wake: Annotated[bool, typer.Option("--no-wake", help="Transcribe each file whole.")] = False,
    debug: DebugFlag = False,
) -> None:
    """Run the listener on sound files, and print a JSON line for each."""
    from hey_reachy.features.ears.listener import calls_in
    from hey_reachy.features.ears.loading import build_listener
    from hey_reachy.features.ears.recordings import read_blocks, recording_seconds

    if debug:
        log_details()
    output = claim_stdout()
    settings = read_settings(EarSettings)
    listener = build_listener(Assets.for_command(context.obj, settings), settings)
    refused = False
    for file in files:
        path = Path(file)
        try:
            line: dict[str, Any] = {"file": file, "seconds": round(recording_seconds(path), 2)}
            if no_wake:
                line["text"] = listener.transcriber.words_in_recording(read_blocks(path))
            else:
                calls = calls_in(read_blocks(path), listener)
                line["wakes"] = [{"at_s": round(at, 2), "request": text} for at, text in calls]
        except UsageError as error:
            log.error("%s", error)
            refused = True
        else:
            print(to_json(line), file=output, flush=True)
    raise typer.Exit(2 if refused else 0)
