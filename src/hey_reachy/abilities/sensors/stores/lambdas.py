"""The back end for the reference's stack: two Lambda functions that return rows as text.

They cannot aggregate, so their rows go into a DuckDB in memory, which does.
"""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, timedelta
from functools import cached_property
from typing import Any

from sqlglot import exp

from hey_reachy.abilities.sensors.files.column_types import Hints, typed_select
from hey_reachy.abilities.sensors.settings import LakeSettings
from hey_reachy.abilities.sensors.stores.aws import client_for, naming_failures
from hey_reachy.abilities.sensors.stores.database import LakeError, quoted
from hey_reachy.abilities.sensors.stores.filters import checked_filter, column_of
from hey_reachy.abilities.sensors.stores.local import LocalSession, in_memory
from hey_reachy.abilities.sensors.stores.statements import rows_needed
from hey_reachy.abilities.sensors.stores.store import Answer, Listing, Query, Table
from hey_reachy.abilities.sensors.stores.tables import load_rows
from hey_reachy.core.errors import LakeUnavailable

MOST_ROWS = 1000
SAMPLE_SECONDS = 600
_OUTPUTS = ("TableStatsFunctionName", "QueryFunctionName")

Rows = list[dict[str, Any]]


class LambdaStore:
    """It is its own session: the functions keep no connection."""

    def __init__(self, settings: LakeSettings) -> None:
        self._stack, self._region = settings.datalake_stack, settings.datalake_region
        self.description = f"the stack {self._stack}"
        self._names: list[str] = []
        self._samples: dict[str, Rows] = {}
        self._stale_at = 0.0

    @contextmanager
    def session(self, cancel: threading.Event) -> Iterator["LambdaStore"]:
        if time.monotonic() > self._stale_at:
            self._names, self._samples, self._stale_at = [], {}, time.monotonic() + SAMPLE_SECONDS
        with naming_failures("Check the credentials, DATALAKE_STACK and DATALAKE_REGION."):
            yield self

    def listing(self) -> Listing:
        listing = [
            (
                _first(each, "table", "table_name", "tableName", "name"),
                int(_first(each, "row_count", "rowCount", "rows", "count") or 0),
                next((each[key] for key in each if key.lower().startswith("last")), None),
            )
            for each in self._call("TableStatsFunctionName", {})
        ]
        self._names = [str(name) for name, _, _ in listing]
        return listing

    def names(self) -> list[str]:
        return self._names or [str(name) for name, _, _ in self.listing()]

    def table(self, name: str) -> Table:
        with _session_over(name, self._sample(name)) as session:
            return replace(session.table(name), stamp=None)

    def values(self, table: Table, column: str, most: int) -> list[Any]:
        with _session_over(table.name, self._sample(table.name)) as session:
            return session.values(table, column, most)

    def answer(self, table: Table, query: Query, most: int) -> Answer:
        conditions = [checked_filter(query.where, table)] if query.where.strip() else []
        if query.span and table.clock and "-" in str(self._sample(table.name)[0].get(table.clock)):
            # As text, this holds whether the column is a time stamp or a string.
            day = (rows_needed(query)[0].astimezone(UTC) - timedelta(days=1)).date().isoformat()
            conditions.append(exp.cast(column_of(table.clock), "varchar") >= day)
        where = exp.and_(*conditions).sql("athena") if conditions else ""
        needs_all = bool(query.aggregate or query.span)
        limit = MOST_ROWS if needs_all else min(query.limit, MOST_ROWS)
        rows = self._rows(table.name, limit, where)
        # The sample's columns keep their types where the rows found are few, or none.
        with _session_over(table.name, rows, self._sample(table.name)) as session:
            answer = session.answer(session.table(table.name), replace(query, where=""), most)
        if len(rows) < limit:
            return answer
        return replace(answer, note=f"Cut at {limit} rows, in no known order. More may match.")

    def _sample(self, table: str) -> Rows:
        if not self._samples.get(table):
            self._samples[table] = self._rows(table, MOST_ROWS // 5, "")
        return self._samples[table]

    def _rows(self, table: str, limit: int, where: str) -> Rows:
        event = {"table": table, "limit": limit, "where": where}
        return self._call("QueryFunctionName", event)[:limit]

    def _call(self, output: str, event: dict[str, Any]) -> Rows:
        function = self._functions[output]
        response = self._client.invoke(FunctionName=function, Payload=json.dumps(event))
        text = response["Payload"].read().decode(errors="replace")
        try:
            result = json.loads(text)
            if result["statusCode"] != 200:
                raise LakeError(f"The query failed: {str(result['body'])[:300]}")
            body = json.loads(result["body"])
            rows = body if isinstance(body, list) else _first(body, "data", "tables")
            return [dict(row) for row in rows]
        except (ValueError, LookupError, TypeError) as error:
            problem = f"The function {function} gave no rows, but: {text[:300]}"
            raise LakeUnavailable(problem) from error

    @cached_property
    def _client(self) -> Any:
        return client_for("lambda", self._region)

    @cached_property
    def _functions(self) -> dict[str, str]:
        stacks = client_for("cloudformation", self._region).describe_stacks(StackName=self._stack)
        listed = stacks["Stacks"][0].get("Outputs", [])
        outputs = {each["OutputKey"]: each["OutputValue"] for each in listed}
        if missing := [name for name in _OUTPUTS if name not in outputs]:
            raise LakeUnavailable(
                f"The stack {self._stack} has no output {missing[0]}. Check DATALAKE_STACK."
            )
        return outputs


def _first(fields: dict[str, Any], *keys: str) -> Any:
    return next((fields[key] for key in keys if key in fields), None)


@contextmanager
def _session_over(name: str, rows: Rows, sample: Rows | None = None) -> Iterator[LocalSession]:
    everything = [*rows, *(sample or ())]
    types = {key: "VARCHAR" for row in everything for key in row} or {"value": "VARCHAR"}
    with in_memory() as session:
        load_rows(session.lake, "all_text", everything, types)
        typed = typed_select(session.lake, "all_text", Hints(times_are_utc=True))
        session.lake.execute(f"CREATE TABLE {quoted(name)} AS {typed} LIMIT {len(rows)}")
        yield session
