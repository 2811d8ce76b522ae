"""Events for programs: one JSON object on each line."""

import json
from dataclasses import asdict, dataclass
from typing import Any, TextIO

from hey_reachy.core.events import Event


def to_json(value: Any) -> str:
    """Strict JSON. A model can pass NaN or Infinity to a tool, and those become null."""
    return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None))


@dataclass(frozen=True)
class JsonLinesOutput:
    stream: TextIO

    def __call__(self, event: Event) -> None:
        print(to_json({"event": event.name, **asdict(event)}), file=self.stream, flush=True)
