"""The back end for a fleet: Athena over S3 Tables. Times without a zone are taken as UTC."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any

from sqlglot import exp

from hey_reachy.abilities.sensors.settings import LakeSettings
from hey_reachy.abilities.sensors.stores.aws import QUERY_SECONDS, client_for, naming_failures
from hey_reachy.abilities.sensors.stores.database import LakeError, literal, local_zone, quoted
from hey_reachy.abilities.sensors.stores.statements import SqlSession
from hey_reachy.abilities.sensors.stores.store import Listing, Table, kind_of

log = logging.getLogger(__name__)

LONGEST_POLL_SECONDS = 1.0
_TYPES = {"string": "VARCHAR", "char": "VARCHAR", "timestamp": "TIMESTAMP WITH TIME ZONE"}
_TYPES["timestamptz"] = _TYPES["timestamp"]


class QueryFailed(LakeError):
    pass


class AthenaStore:
    def __init__(self, settings: LakeSettings) -> None:
        self._settings = settings
        self.description = f"Athena, {settings.athena_catalog}/{settings.athena_database}"

    @contextmanager
    def session(self, cancel: threading.Event) -> Iterator["AthenaSession"]:
        with naming_failures("Check the credentials, DATALAKE_REGION and the ATHENA_ settings."):
            yield AthenaSession(self._client, self._settings, cancel)

    @cached_property
    def _client(self) -> Any:
        return client_for("athena", self._settings.datalake_region)


@dataclass
class AthenaSession(SqlSession):
    client: Any
    settings: LakeSettings
    cancel: threading.Event

    def listing(self) -> Listing:
        if not self._tables:
            return []
        try:
            return sorted(self._run(" UNION ALL ".join(map(_figures_from_metadata, self._tables))))
        except QueryFailed as error:  # Lake Formation may deny those, and allow the rows
            log.debug("Counting the rows in place of Iceberg's metadata: %s", error)
            return sorted(self._run(" UNION ALL ".join(map(_figures_from_rows, self._tables))))

    def names(self) -> list[str]:
        return sorted(self._tables)

    def table(self, name: str) -> Table:
        return self._tables[name]

    def fetch(self, select: exp.Select) -> list[tuple[Any, ...]]:
        # Athena's days are those of UTC.
        for cut in select.find_all(exp.TimestampTrunc):
            if isinstance(cut.parent, exp.Cast):
                zone = exp.Literal.string(local_zone())
                cut.set("this", exp.AtTimeZone(this=cut.this, zone=zone))
        return self._run(select.sql("athena"))

    @cached_property
    def _tables(self) -> dict[str, Table]:
        settings = self.settings
        pages = self.client.get_paginator("list_table_metadata").paginate(
            CatalogName=settings.athena_catalog, DatabaseName=settings.athena_database
        )
        tables = {}
        for table in (each for page in pages for each in page["TableMetadataList"]):
            columns = table.get("Columns", ())
            types = {each["Name"]: _duckdb_type(each.get("Type", "")) for each in columns}
            tables[table["Name"]] = Table(table["Name"], types)
        return tables

    def _run(self, sql: str) -> list[tuple[Any, ...]]:
        settings, output = self.settings, self.settings.athena_output
        context = {"Catalog": settings.athena_catalog, "Database": settings.athena_database}
        query_id = self.client.start_query_execution(
            QueryString=sql,
            WorkGroup=settings.athena_workgroup,
            QueryExecutionContext=context,
            **({"ResultConfiguration": {"OutputLocation": output}} if output else {}),
        )["QueryExecutionId"]
        self._wait_for(query_id)
        rows, columns = [], []
        results = self.client.get_paginator("get_query_results")
        for page in results.paginate(QueryExecutionId=query_id):
            columns = page["ResultSet"]["ResultSetMetadata"]["ColumnInfo"]
            rows += page["ResultSet"]["Rows"]
        return [
            tuple(
                _value(cell.get("VarCharValue"), column["Type"])
                for cell, column in zip(row["Data"], columns, strict=True)
            )
            for row in rows[1:]  # the first holds the columns' names
        ]

    def _wait_for(self, query_id: str) -> None:
        deadline, pause = time.monotonic() + QUERY_SECONDS, 0.05
        while True:
            query = self.client.get_query_execution(QueryExecutionId=query_id)["QueryExecution"]
            status = query["Status"]
            if status["State"] == "SUCCEEDED":
                return
            if status["State"] in ("FAILED", "CANCELLED"):
                reason = status.get("StateChangeReason", status["State"])
                raise QueryFailed(f"The query failed: {reason}")
            scanned_mb = query.get("Statistics", {}).get("DataScannedInBytes", 0) / 1e6
            if scanned_mb > self.settings.athena_scan_limit_mb:
                why = f"it passed ATHENA_SCAN_LIMIT_MB={self.settings.athena_scan_limit_mb:g}"
            elif time.monotonic() > deadline:
                why = f"it took over {QUERY_SECONDS:g} s"
            elif self.cancel.wait(pause := min(2 * pause, LONGEST_POLL_SECONDS)):
                why = "its wake ended"
            else:
                continue
            self.client.stop_query_execution(QueryExecutionId=query_id)
            raise LakeError(f"The query was stopped, as {why}. Narrow it to a period.")


def _figures_from_metadata(name: str) -> str:
    """Iceberg's metadata tables give both figures without a scan of the rows."""
    rows = f"SELECT coalesce(sum(record_count), 0) FROM {quoted(f'{name}$files')}"
    last_ingestion = f"SELECT max(committed_at) FROM {quoted(f'{name}$snapshots')}"
    return f"SELECT {literal(name)}, ({rows}), ({last_ingestion})"


def _figures_from_rows(name: str) -> str:
    return f"SELECT {literal(name)}, count(*), NULL FROM {quoted(name)}"


def _duckdb_type(athena_type: str) -> str:
    name = athena_type.lower().partition("(")[0].removesuffix(" with time zone")
    return _TYPES.get(name, name.upper())


def _value(text: str | None, athena_type: str) -> Any:
    """Athena sends every value as text."""
    if text is None:
        return None
    kind = kind_of(_duckdb_type(athena_type))
    if kind == "number":
        return int(text) if "int" in athena_type else float(text)
    if athena_type == "date":
        return date.fromisoformat(text)
    if kind == "time":
        moment = datetime.fromisoformat(text.removesuffix(" UTC"))
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone()
    return text == "true" if kind == "boolean" else text
