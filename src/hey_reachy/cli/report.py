"""What `run` and `ask` print."""

import sys

import typer

from hey_reachy.cli.terminal import claim_stdout, log_details
from hey_reachy.core.events import Event, Subscriber, WakeFinished
from hey_reachy.core.json_lines import JsonLinesOutput
from hey_reachy.outputs.console import ConsoleOutput


class Report:
    """Prints a command's events, and gives its exit status."""

    def __init__(self, *, json: bool, debug: bool) -> None:
        if debug:
            log_details()
        self._failed = False
        self.outputs: list[Subscriber] = [self._note, ConsoleOutput(sys.stdout)]
        if json:
            self.outputs.append(JsonLinesOutput(claim_stdout()))

    def exit(self) -> None:
        raise typer.Exit(1 if self._failed else 0)

    def _note(self, event: Event) -> None:
        if isinstance(event, WakeFinished) and event.outcome.is_failure:
            self._failed = True
