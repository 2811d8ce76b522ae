"""What `run` and `ask` print: events for a person at a terminal, or JSON lines."""

import json
import sys
from functools import partial
from typing import TextIO

import typer

from hey_reachy.core.events import (
    Event,
    Listening,
    MuteChanged,
    ProfileChanged,
    Ready,
    SleepChanged,
    Subscriber,
    WakeFinished,
    WakeStarted,
    event_line,
)
from hey_reachy.core.terminal import claim_stdout, log_details

LINE_CHARS = 200


def _print_lines(stream: TextIO, event: Event) -> None:
    for line in _lines(event):
        # Requests and results are other people's text: no escape codes reach the terminal.
        print("".join(c if c.isprintable() else " " for c in line), file=stream, flush=True)


def _lines(event: Event) -> list[str]:
    match event:
        case Ready():
            return ["Ready."]
        case Listening():
            return ["Listening..."]
        case MuteChanged():
            return ["Muted." if event.muted else "Unmuted."]
        case ProfileChanged():
            return [f"Profile: {event.profile}."]
        case SleepChanged(asleep=True):
            return ["Asleep."]
        case WakeStarted():
            return [f"[{event.source}] {_brief(event.request)}"]
        case WakeFinished():
            return _summary(event)
    return []


def _summary(wake: WakeFinished) -> list[str]:
    if wake.outcome == "dropped":
        return [f"[{wake.source}] dropped: {_brief(wake.request)}"]
    lines = [
        _brief(
            f"  {use.name}({json.dumps(use.input, ensure_ascii=False)[1:-1]}) "
            f"{'->' if use.ok else 'FAILED:'} {use.result}"
        )
        for use in wake.tools
    ]
    if wake.reply:
        lines.append(f"Reachy: {wake.reply}")
    lines.append(
        f"  {wake.outcome} | {wake.backend} {wake.model} | "
        f"model calls {wake.model_calls}/{wake.max_model_calls} | cycles {wake.cycles} | "
        f"tokens {wake.tokens_in} in, {wake.tokens_out} out | cost ${wake.cost_usd:.4f} | "
        f"model latency {wake.model_ms / 1000:.1f} s | wall {wake.wall_ms / 1000:.1f} s"
    )
    return lines


def _brief(text: str) -> str:
    return text if len(text) <= LINE_CHARS else text[:LINE_CHARS] + "..."


class Report:
    """Prints a command's events, and gives its exit status."""

    def __init__(self, *, json: bool, debug: bool) -> None:
        if debug:
            log_details()
        self._failed = False
        self.outputs: list[Subscriber] = [self._note, partial(_print_lines, sys.stdout)]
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
