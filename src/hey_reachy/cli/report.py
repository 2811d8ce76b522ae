"""What `run` and `ask` print."""

import sys

import typer

from hey_reachy.cli.console import ConsoleOutput
from hey_reachy.core.events import Event, Subscriber, WakeFinished
from hey_reachy.core.json_lines import event_line
from hey_reachy.core.terminal import claim_stdout, log_details


class Report:
    """Prints a command's events, and gives its exit status."""

    def __init__(self, *, json: bool, debug: bool) -> None:
        if debug:
            log_details()
        self._failed = False
        self.outputs: list[Subscriber] = [self._note, ConsoleOutput(sys.stdout)]
        if json:
            stream = claim_stdout()
            self.outputs.append(lambda event: print(event_line(event), file=stream, flush=True))

    def show(self, event: Event) -> None:
        for output in self.outputs:
            output(event)

    def exit(self) -> None:
        raise typer.Exit(1 if self._failed else 0)

    def _note(self, event: Event) -> None:
        if isinstance(event, WakeFinished) and event.outcome.is_failure:
            self._failed = True
