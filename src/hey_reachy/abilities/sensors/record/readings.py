"""Turns an MQTT message into the table and the fields of one reading."""

import json
import math
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from hey_reachy.abilities.sensors.files.column_types import NO_VALUE
from hey_reachy.abilities.sensors.stores.database import Connection
from hey_reachy.abilities.sensors.stores.store import AMOUNTS, TOTAL

MOST_FIELDS = 100
MOST_DEPTH = 4
MOST_CHANNELS = 16
OLDEST_SECONDS = 366 * 86_400  # a device whose clock is not set says 1970 or 2000
CLOCK_SLACK_SECONDS = 120
LATEST_IN_SECONDS = 1e11  # a larger number is in milliseconds
_OWN_TIMES = ("last_seen", "reported_time", "timestamp", "ts")
MOST_TEXT_CHARS = 500
# Settings, logs, discovery and commands travel beside readings, and are none.
_NOT_A_READING = re.compile(
    r"(?:^|/)(?:bridge|discovery|discover|cmnd)/|/(?:config|set|get|command|debug)$"
)
Value = float | bool | str | None
DISCOVERY_TOPICS = ("homeassistant/sensor/+/config", "homeassistant/sensor/+/+/config")
MOST_UNIT_CHARS = 20
_KINDS = {"total": TOTAL, "total_increasing": TOTAL, "measurement": AMOUNTS}


def is_reading(topic: str) -> bool:
    return not _NOT_A_READING.search(topic)


def table_for(topic: str) -> str:
    name = as_name(topic)[-62:] or "readings"
    return f"_{name}" if name[0].isdigit() else name


def fields_of(payload: bytes) -> dict[str, Value]:
    """A bare value is the field `value`. Nested names are joined, as in `energy_power`."""
    text = payload.decode("utf-8-sig", errors="replace").strip()
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        parsed = text
    fields: dict[str, Value] = {}
    for name, value in _leaves(parsed if isinstance(parsed, dict) else {"value": parsed}, "", 1):
        if len(fields) < MOST_FIELDS:
            fields[f"reported_{name}" if name in ("time", "topic") else name] = _value(value)
    return fields


def row_of(topic: str, payload: bytes, arrived_at: float) -> dict[str, Value]:
    """Its time is its own, if it has one that can be right. The broker may have held it."""
    fields = fields_of(payload)
    for name in _OWN_TIMES:
        at = _seconds_of(fields.get(name))
        if at and arrived_at - OLDEST_SECONDS < at < arrived_at + CLOCK_SLACK_SECONDS:
            del fields[name]
            return {"time": at, "topic": topic, **fields}
    return {"time": arrived_at, "topic": topic, **fields}


def _seconds_of(time: Value) -> float | None:
    """Since 1970. A time with no zone is local."""
    if isinstance(time, float):
        return time / 1000 if time > LATEST_IN_SECONDS else time
    if not isinstance(time, str) or ":" not in time:
        return None
    try:
        return datetime.fromisoformat(time).timestamp()
    except (ValueError, OverflowError):
        return None


def _leaves(fields: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        name = as_name(f"{prefix}_{key}")[:62] or "value"
        if _are_channels(value):
            yield from ((f"{name[:59]}_{n}", each) for n, each in enumerate(value, start=1))
        elif not isinstance(value, dict):
            yield name, json.dumps(value) if isinstance(value, list) else value
        elif depth < MOST_DEPTH:
            yield from _leaves(value, name, depth + 1)


def _are_channels(value: Any) -> bool:
    """As a meter with two clamps sends them."""
    is_short = isinstance(value, list) and 0 < len(value) <= MOST_CHANNELS
    return is_short and all(type(each) in (int, float) for each in value)


def _value(value: Any) -> Value:
    if value is None or isinstance(value, bool):
        return value
    text = str(value).strip()
    if re.fullmatch(r"[+-]?(?:0|[1-9]\d{0,14})(?:\.\d+)?(?:e[+-]?\d+)?", text):
        return float(text) if math.isfinite(float(text)) else None
    if text.lower() in NO_VALUE:
        return None
    # JSON can spell half of a surrogate pair, which DuckDB refuses.
    return text[:MOST_TEXT_CHARS].encode(errors="replace").decode()


def as_name(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text.lower()).strip("_")


def is_discovery(topic: str) -> bool:
    return topic.startswith("homeassistant/sensor/") and topic.endswith("/config")


def declare(lake: Connection, payload: bytes) -> None:
    """A message that names no one field, such as one that computes its value, is left out."""
    try:
        given = json.loads(payload)
        topic = str(given.get("state_topic") or given.get("stat_t") or "")
        template = str(given.get("value_template") or given.get("val_tpl") or "{{value}}")
        kind = str(given.get("state_class") or given.get("stat_cla") or "")
        unit = str(given.get("unit_of_measurement") or given.get("unit_of_meas") or "")
    except (ValueError, RecursionError, AttributeError):
        return
    field = re.fullmatch(r"{{\s*value(?:_json)?([\w.\[\]'\"]*)\s*(?:\|[\w\s|(),.]*)?}}", template)
    if topic and field and topic.isprintable():
        table = table_for(topic.replace("~", str(given.get("~", ""))))
        column = as_name(field[1]) or "value"
        row = [table, column, _KINDS.get(kind, ""), unit[:MOST_UNIT_CHARS] * unit.isprintable()]
        lake.execute("INSERT OR REPLACE INTO reachy.declared VALUES (?, ?, ?, ?)", row)
