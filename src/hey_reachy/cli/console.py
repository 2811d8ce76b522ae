"""Events for a person at a terminal."""

import json
from dataclasses import dataclass
from typing import TextIO

from hey_reachy.core.events import (
    Event,
    Listening,
    MuteChanged,
    ProfileChanged,
    Ready,
    SleepChanged,
    WakeFinished,
    WakeStarted,
)

LINE_CHARS = 200


@dataclass(frozen=True)
class ConsoleOutput:
    stream: TextIO

    def __call__(self, event: Event) -> None:
        for line in _lines(event):
            # Requests and results are other people's text: no escape codes reach the terminal.
            print(
                "".join(c if c.isprintable() else " " for c in line), file=self.stream, flush=True
            )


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
