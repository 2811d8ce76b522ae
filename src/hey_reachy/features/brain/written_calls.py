"""Finds tool calls that a model wrote as text, where its server did not recognise them."""

import json
from typing import Any

from hey_reachy.skills.plan import Call


def written_calls(text: str) -> tuple[Call, ...]:
    calls = []
    start = text.find("{")
    while start >= 0:
        try:
            value, end = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError):
            value, end = None, start + 1
        if call := _as_call(value):
            calls.append(call)
        # A call may be wrapped, as in {"function": {...}}, so look inside what is not one.
        start = text.find("{", end if call else start + 1)
    return tuple(calls)


def _as_call(value: Any) -> Call | None:
    match value:
        case {"name": str(name), "arguments": dict(arguments)}:
            return Call(name, arguments)
        case {"name": str(name), "parameters": dict(arguments)}:
            return Call(name, arguments)
    return None
