"""Events for programs: one JSON object on each line."""

import json
from dataclasses import asdict
from typing import Any

from hey_reachy.core.events import Event


def to_json(value: Any) -> str:
    """Strict JSON. A model can pass NaN or Infinity to a tool, and those become null."""
    return json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None))


def event_line(event: Event) -> str:
    return to_json({"event": event.name, **asdict(event)})
