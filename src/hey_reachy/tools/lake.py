"""The three sensor tools."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from strands import ToolContext, tool

from hey_reachy.errors import require_short
from hey_reachy.lake.database import LakeError
from hey_reachy.lake.queries import Lake
from hey_reachy.lake.store import Query
from hey_reachy.language.periods import find_period
from hey_reachy.tools.stopping import wake_over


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


@dataclass(eq=False)
class LakeTools:
    lake: Lake

    @tool(context=True)
    def list_iot_tables(self, tool_context: ToolContext) -> dict[str, Any]:
        """List the tables of sensor readings. Call this first for any sensor question."""
        return self.lake.tables(wake_over(tool_context))

    @tool(context=True)
    def get_table_schema(self, tool_context: ToolContext, table: str) -> dict[str, Any]:
        """Show a sensor table's columns, with sample values.

        Args:
            table: a name from list_iot_tables
        """
        return self.lake.schema(table, wake_over(tool_context))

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
