"""The three sensor tools."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from strands import ToolContext, tool

from hey_reachy.core.errors import require_short
from hey_reachy.lake.database import LakeError
from hey_reachy.lake.queries import Lake
from hey_reachy.lake.store import Query
from hey_reachy.language.locale import reply
from hey_reachy.language.periods import find_period
from hey_reachy.language.wording import some_of
from hey_reachy.skills.plan import Steps, Wording
from hey_reachy.skills.sensors.answers import steps_to_answer, steps_to_describe
from hey_reachy.skills.sensors.matching import SensorMatcher
from hey_reachy.skills.sensors.vocabulary import Vocabulary
from hey_reachy.skills.skill import skill
from hey_reachy.skills.stopping import wake_over
from hey_reachy.voice.text import clean_reply

MOST_NAMED = 6


def span_of(period: str) -> tuple[datetime, datetime] | None:
    if period.strip().lower() in ("", "all", "all time", "now"):
        return None
    require_short(200, period=period)
    try:
        found = find_period(period)
    except ValueError as error:
        raise LakeError(f"The period {period[:60]!r} does not exist: {error}.") from error
    if found is None:
        raise LakeError(
            f"The period {period[:60]!r} is unknown. Try: today, last "
            "night, past 2 hours, 2026-03-01."
        )
    return found.start, found.end


def _table_names(result: str) -> str:
    names = some_of(_values("table", result), MOST_NAMED)
    return clean_reply(reply("sensor_tables", names=names) if names else reply("no_sensor_tables"))


def _column_names(result: str) -> str:
    table, names = (
        "".join(_values("table", result)[:1]),
        some_of(_values("name", result), MOST_NAMED),
    )
    return clean_reply(reply("table_columns", table=table, names=names))


def _values(key: str, result: str) -> list[str]:
    """A long result is cut, so it may not be whole JSON."""
    return [json.loads(text) for text in re.findall(rf'"{key}": ("(?:[^"\\]|\\.)*")', result)]


@dataclass(eq=False)
class LakeTools:
    lake: Lake

    @cached_property
    def _matcher(self) -> SensorMatcher:
        return SensorMatcher(self.lake, Vocabulary())

    def _evidence(self, wording: Wording) -> float:
        return self._matcher.evidence(wording)

    def _read_question(self, wording: Wording) -> Steps:
        return steps_to_answer(self._matcher.match(wording), self._matcher.vocabulary)

    def _read_table(self, wording: Wording) -> Steps:
        return steps_to_describe(self._matcher.match(wording))

    @skill(effect="reads", say=_table_names)
    @tool(context=True)
    def list_iot_tables(self, tool_context: ToolContext) -> dict[str, Any]:
        """List the tables of sensor readings. Call this first for any sensor question."""
        return self.lake.tables(wake_over(tool_context))

    @skill(effect="reads", say=_column_names, read=_read_table)
    @tool(context=True)
    def get_table_schema(self, tool_context: ToolContext, table: str) -> dict[str, Any]:
        """Show a sensor table's columns, with sample values.

        Args:
            table: a name from list_iot_tables
        """
        return self.lake.schema(table, wake_over(tool_context))

    @skill(effect="reads", say=lambda _: "", read=_read_question, evidence=_evidence)
    @tool(context=True)
    def query_iot_data(
        self,
        tool_context: ToolContext,
        table: str,
        limit: int = 20,
        where: str = "",
        aggregate: str = "",
        column: str = "",
        group_by: str = "",
        period: str = "",
    ) -> dict[str, Any]:
        """Read sensor readings, newest first, or have the database sum them up.

        Args:
            table: a name from list_iot_tables
            limit: most rows, default 20
            where: optional SQL condition, like room = 'hall'
            aggregate: optional: latest, count, min, max, average, sum, change, used (for a meter)
            column: the column to aggregate
            group_by: optional column, or hour, day, month
            period: optional, in words: today, last night, past 2 hours
        """
        query = Query(table, limit, where, aggregate, column, group_by, span_of(period))
        return self.lake.query(query, wake_over(tool_context))
