"""What `run` and `ask` print."""

import sys

import typer

from hey_reachy.cli.console import ConsoleOutput
from hey_reachy.core.events import Event, Ready, Subscriber, WakeFinished
from hey_reachy.core.json_lines import event_line
from hey_reachy.core.terminal import claim_stdout, log_details


class Report:
    """Prints a command's events, and gives its exit status."""

    def __init__(self, *, json: bool, debug: bool) -> None:
        if debug:
            log_details()
        self._failed = False
        self.outputs: list[Subscriber] = [self._note, _ready_once(ConsoleOutput(sys.stdout))]
        if json:
            stream = claim_stdout()
            self.outputs.append(
                _ready_once(lambda e: print(event_line(e), file=stream, flush=True))
            )

    def show(self, event: Event) -> None:
        for output in self.outputs:
            output(event)

    def exit(self) -> None:
        raise typer.Exit(1 if self._failed else 0)

    def _note(self, event: Event) -> None:
        if isinstance(event, WakeFinished) and event.outcome.is_failure:
            self._failed = True


def _ready_once(output: Subscriber) -> Subscriber:
    """The features get ready again after a change of settings, which is no news to a program."""
    was_ready = False

    def show(event: Event) -> None:
        nonlocal was_ready
        if not (was_ready and isinstance(event, Ready)):
            output(event)
        was_ready = was_ready or isinstance(event, Ready)

    return show
