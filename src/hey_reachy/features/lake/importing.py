"""Puts files into sensor tables. DuckDB's readers do the parsing."""

import csv
import glob
import math
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import duckdb

from hey_reachy.features.lake.column_types import Hints, typed_select
from hey_reachy.features.lake.csv_layout import layout_of
from hey_reachy.features.lake.database import (
    Connection,
    LakeError,
    literal,
    quoted,
    scratch_database,
    used_mb,
    writing,
)
from hey_reachy.features.lake.retention import protect_import
from hey_reachy.features.lake.tables import insert, new_rows

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
_SUM_ROW = "(?i)(grand )?(totals?|sum|summe|gesamt|totaal):?"


def import_file(
    lake_file: Path,
    source: Path,
    table: str,
    hints: Hints | None = None,
    on_stage: Callable[[str, Connection], None] = lambda *_: None,
    limit_mb: float = math.inf,
) -> int:
    """Add the file's rows that the table lacks, and return how many those were."""
    if not re.fullmatch(r"[^\W\d]\w{0,62}", table):
        raise LakeError(f"--table {table!r}: use letters, digits and _, starting with a letter.")
    if not source.is_file():
        raise LakeError(f"{source}: there is no such file.")
    try:
        # Only DuckDB knows how large the rows become, so they go into a file of their own first.
        with _as_text(source) as text, scratch_database(lake_file) as (staged, staged_file):
            rows, hints = _rows_of(text, hints or Hints())
            on_stage("Reading", staged)
            staged.execute(f"CREATE TEMP VIEW given AS {rows}")
            if not staged.execute("FROM given LIMIT 1").fetchall():
                raise LakeError("it has no rows")
            staged.execute(f"CREATE TABLE rows AS {typed_select(staged, 'given', hints)}")
            size_mb = used_mb(staged.execute("CHECKPOINT"), "staged")
            staged.close()
            with writing(lake_file) as lake:
                lake.execute(f"ATTACH {literal(str(staged_file))} AS staged (READ_ONLY)")
                lake.execute("CREATE TEMP VIEW incoming AS FROM staged.rows")
                on_stage("Storing", lake)
                return _store(lake, table, size_mb, limit_mb)
    except LakeError as error:
        raise LakeError(f"Cannot import {source}: {str(error).rstrip('.')}.") from error
    except duckdb.Error as error:
        cause = " ".join(str(error).split("\n\n")[0].splitlines()[:3])[:400]
        raise LakeError(
            f"Cannot import {source}: {cause} It must be CSV in UTF-8, JSON Lines or Parquet, "
            "with times where an earlier import to that table had them."
        ) from error


def _store(lake: Connection, table: str, size_mb: float, limit_mb: float) -> int:
    rows, taken_mb = new_rows(lake, table), used_mb(lake)
    if taken_mb + size_mb > limit_mb:
        counts = f"SELECT (SELECT count(*) FROM {rows}) / count(*) FROM temp.incoming"
        needed_mb = size_mb * lake.execute(counts).fetchall()[0][0]
        if needed_mb and taken_mb + needed_mb > limit_mb:
            raise LakeError(
                f"the lake holds {taken_mb:.1f} MB, and {needed_mb:.1f} MB more would pass "
                f"SENSOR_LIMIT_MB={limit_mb:g}. Nothing was added. To make room, set "
                f"SENSOR_LIMIT_MB={math.ceil(2 * (taken_mb + needed_mb))} in .env"
            )
    protect_import(lake, table, rows)
    return insert(lake, table, rows)


def _rows_of(source: Path, hints: Hints) -> tuple[str, Hints]:
    path = glob.escape(str(source.resolve()))
    if source.suffix.lower() == ".parquet":
        return f"FROM read_parquet({literal(path)})", hints
    if source.suffix.lower() in JSON_SUFFIXES:
        # With a format that nothing fits, times stay text, and are read as those of a CSV are.
        options = "sample_size = -1, dateformat = '%Y never', timestampformat = '%Y never'"
        rows = f"FROM read_json({literal(path)}, {options})"
        return (
            f"SELECT unnest(row, max_depth := 5, keep_parent_names := true) FROM ({rows}) AS row",
            hints,
        )
    layout = layout_of(source)
    named = {f"c{number}": name for number, name in enumerate(layout.names) if name}
    columns = ", ".join(f"{column} AS {quoted(name)}" for column, name in named.items())
    # Spreadsheets add empty rows, and files that were joined repeat their header.
    is_header = " AND ".join(
        f"{column} IS NOT DISTINCT FROM {literal(name)}" for column, name in named.items()
    )
    is_row = f"trim(concat({', '.join(named)}), ' -') <> '' AND NOT ({is_header})"
    first, *others = named
    is_a_note = (
        f"trim(concat({', '.join(others) or 'NULL'})) = '' AND regexp_matches({first}, '^[^0-9]')"
    )
    is_a_footer = f"coalesce(({is_a_note}) OR regexp_full_match({first}, '{_SUM_ROW}'), false)"
    rows = f"SELECT {columns} FROM {layout.reader(path)} WHERE {is_row} AND NOT {is_a_footer}"
    return rows, replace(hints, has_semicolons=layout.delimiter == ";")


@contextmanager
def _as_text(source: Path) -> Iterator[Path]:
    """A workbook's first sheet goes the way of a CSV file, with all that may stand around it."""
    if source.suffix.lower() not in WORKBOOK_SUFFIXES:
        yield source
        return
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(source) as workbook:
            rows = workbook.get_sheet_by_index(0).to_python()
    except CalamineError as error:
        raise LakeError(f"{error}. Save it as CSV in UTF-8.") from error
    with tempfile.TemporaryDirectory() as folder:
        with (sheet := Path(folder, source.name).with_suffix(".csv")).open(
            "w", encoding="utf-8", newline=""
        ) as out:
            csv.writer(out, delimiter="\t").writerows(rows)
        yield sheet
