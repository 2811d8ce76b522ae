"""What a device says of its own readings, in its discovery message for Home Assistant."""

import json
import re

from hey_reachy.features.lake.database import Connection
from hey_reachy.features.lake.readings import as_name, table_for
from hey_reachy.features.lake.use import AMOUNTS, TOTAL

DISCOVERY_TOPICS = ("homeassistant/sensor/+/config", "homeassistant/sensor/+/+/config")
MOST_UNIT_CHARS = 20
_KINDS = {"total": TOTAL, "total_increasing": TOTAL, "measurement": AMOUNTS}


def is_discovery(topic: str) -> bool:
    return topic.startswith("homeassistant/sensor/") and topic.endswith("/config")


def declare(lake: Connection, payload: bytes) -> None:
    """A message that names no one field, such as one that computes its value, is left out."""
    try:
        given = json.loads(payload)
        topic, template, kind, unit = (
            str(given.get(key) or given.get(short) or "")
            for key, short in (
                ("state_topic", "stat_t"),
                ("value_template", "val_tpl"),
                ("state_class", "stat_cla"),
                ("unit_of_measurement", "unit_of_meas"),
            )
        )
    except (ValueError, RecursionError, AttributeError):
        return
    field = re.fullmatch(
        r"{{\s*value(?:_json)?([\w.\[\]'\"]*)\s*(?:\|[\w\s|(),.]*)?}}", template or "{{value}}"
    )
    if topic and field and topic.isprintable():
        table, column = (
            table_for(topic.replace("~", str(given.get("~", "")))),
            as_name(field[1]) or "value",
        )
        row = [table, column, _KINDS.get(kind, ""), unit[:MOST_UNIT_CHARS] * unit.isprintable()]
        lake.execute("INSERT OR REPLACE INTO reachy.declared VALUES (?, ?, ?, ?)", row)


def declarations_in(lake: Connection) -> dict[str, dict[str, tuple[str, str]]]:
    """By table and column. A lake of an earlier version has none until it is written to."""
    found: dict[str, dict[str, tuple[str, str]]] = {}
    if lake.execute(
        "FROM duckdb_tables() WHERE schema_name = 'reachy' AND table_name = 'declared'"
    ).fetchall():
        for table, column, kind, unit in lake.execute("FROM reachy.declared").fetchall():
            found.setdefault(table, {})[column] = (kind, unit)
    return found
