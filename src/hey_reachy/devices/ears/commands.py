"""The commands that run the listener alone: on files, to try a room, and to teach it."""

import logging
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from hey_reachy.core.errors import UsageError
from hey_reachy.core.events import to_json
from hey_reachy.core.settings import read_settings
from hey_reachy.core.terminal import DebugFlag, claim_stdout, log_details
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.launcher.assets import Assets

log = logging.getLogger(__name__)


def add_to(commands: typer.Typer) -> None:
    commands.command()(hear)
    commands.command("listen-test")(listen_test)
    commands.command()(teach)


def hear(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(help="WAV, FLAC or Ogg files.")],
    *,
    no_wake: Annotated[bool, typer.Option("--no-wake", help="Transcribe each file whole.")] = False,
    debug: DebugFlag = False,
) -> None:
    """Run the listener on sound files, and print a JSON line for each."""
    from hey_reachy.devices.ears.listener import build_listener, calls_in
    from hey_reachy.devices.ears.recordings import read_blocks, recording_seconds

    if debug:
        log_details()
    output = claim_stdout()
    settings = read_settings(EarSettings)
    listener = build_listener(Assets.for_command(context.obj), settings)
    refused = False
    for file in files:
        path = Path(file)
        try:
            line: dict[str, Any] = {"file": file, "seconds": round(recording_seconds(path), 2)}
            if no_wake:
                line["text"] = listener.transcriber.words_in_recording(read_blocks(path))
            else:
                calls = calls_in(read_blocks(path), listener)
                line["wakes"] = [
                    {"at_s": round(at, 2), "request": heard.text}
                    | ({"unsure": True} if heard.words.is_unsure else {})
                    for at, heard in calls
                ]
        except UsageError as error:
            log.error("%s", error)
            refused = True
        else:
            print(to_json(line), file=output, flush=True)
    raise typer.Exit(2 if refused else 0)


def listen_test(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="A recording, in place of the microphone.")
    ] = None,
) -> None:
    """Speak from where you sit, and see how well the robot hears you and what to change."""
    from hey_reachy.devices.ears.listener import build_listener
    from hey_reachy.devices.ears.room_trial import recorded, spoken_call, try_room

    show = partial(print, file=claim_stdout(), flush=True)
    settings = read_settings(EarSettings)
    listener = build_listener(Assets.for_command(context.obj), settings)
    sound = recorded(file) if file else spoken_call(settings, listener.phrase, show)
    raise typer.Exit(0 if try_room(sound, listener, show) else 1)


def teach(
    context: typer.Context,
    files: Annotated[
        list[Path] | None, typer.Argument(help="Recordings of the phrase, one in each.")
    ] = None,
    *,
    forget: Annotated[bool, typer.Option("--forget", help="Forget what it was taught.")] = False,
) -> None:
    """Teach it how you say the wake phrase."""
    from hey_reachy.devices.ears.phrase import Phrase
    from hey_reachy.devices.ears.room_trial import recorded, spoken_phrases
    from hey_reachy.devices.ears.teaching import TaughtPhrases, learn_phrase

    show = partial(print, file=claim_stdout(), flush=True)
    settings = read_settings(EarSettings)
    phrase = Phrase.typed(settings.wake_phrase)
    if not forget:
        examples = map(recorded, files) if files else spoken_phrases(settings, phrase, show)
        phrase = learn_phrase(Assets.for_command(context.obj), settings, examples)
    TaughtPhrases(settings.reachy_data_dir).keep(phrase)
    if ways := dict.fromkeys([*phrase.heard_as, *phrase.written_as]):
        show(f'"{phrase.written}" now also stands for: {", ".join(ways)}. Restart the assistant.')
    else:
        show(f'It listens for "{phrase.written}" as that is written, with nothing added.')
