"""Puts files into sensor tables. DuckDB's readers do the parsing."""

import csv
import glob
import math
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice, takewhile
from pathlib import Path
from statistics import mode

import duckdb

from hey_reachy.abilities.sensors.files.column_types import NO_VALUE, Hints, typed_select, with_unit
from hey_reachy.abilities.sensors.record.retention import protect_import
from hey_reachy.abilities.sensors.stores.database import (
    Connection,
    LakeError,
    literal,
    quoted,
    scratch_database,
    used_mb,
    writing,
)
from hey_reachy.abilities.sensors.stores.tables import insert, new_rows

HEAD_LINES = 60
LONGEST_LINE = 100_000
DELIMITERS = "\t;,| "  # a comma may be a decimal mark, so it comes after the semicolon
_IS_VALUE = re.compile(r"[-+\d.,:/ TZ]*\d[-+\d.,:/ TZ]*")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
_SUM_ROW = "(?i)(grand )?(totals?|sum|summe|gesamt|totaal):?"
NumberedRows = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Layout:
    """Finds where a CSV file's table starts, and hands the reading of it to DuckDB.

    DuckDB's own sniffer misreads 6 of our 10 test files, such as one with a title above its header.
    """

    delimiter: str
    lines_before_rows: int
    names: list[str]
    """Empty for a column with no heading, such as R's row names."""

    def reader(self, path: str) -> str:
        """SQL that gives every column as text, by the names c0, c1 and so on."""
        width = len(self.names)
        columns = {f"c{number}": "VARCHAR" for number in range(width + 1)}
        # Strict reading refuses mixed line ends. Lax reading would drop extra fields in silence.
        options = f"""auto_detect = false, header = false, columns = {columns}, quote = '"',
            escape = '"', delim = {literal(self.delimiter)}, skip = {self.lines_before_rows},
            strict_mode = false, null_padding = true, parallel = false"""
        too_long = "error('The row that starts with ' || c0 || ' has more fields than the header.')"
        checked = f"CASE WHEN trim(c{width}) <> '' THEN {too_long} ELSE true END"
        return f"(FROM read_csv({literal(path)}, {options}) WHERE {checked})"


def layout_of(file: Path) -> Layout:
    try:
        with file.open(encoding="utf-8-sig") as text:
            head = list(islice(iter(lambda: text.readline(LONGEST_LINE), ""), HEAD_LINES))
        layouts = [found for each in DELIMITERS if (found := _layout(head, each))]
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise LakeError(f"{error}. Save it as CSV in UTF-8.") from error
    if not layouts:
        raise LakeError("it needs a header line of two or more column names, with rows below it.")
    return min(layouts, key=lambda layout: (layout.delimiter == " ", -len(layout.names)))


def _layout(head: list[str], delimiter: str) -> Layout | None:
    reader = csv.reader(head, delimiter=delimiter)
    rows = [(reader.line_num, [*map(str.strip, row)]) for row in reader if "".join(row).strip()]
    if len(rows) < 2:
        return None
    below = [row for _, row in rows[len(rows) // 2 :]]
    width = mode(map(len, reversed(below)))
    used = [n for n in range(1, width) if any(row[n] for row in below if len(row) == width)]
    for index, (line, row) in enumerate(rows[:-1]):
        names = [""] * (len(row) == width - 1) + row
        if len(names) == width and used and all(names[n] for n in used):
            if any(map(_IS_VALUE.fullmatch, names)):
                return None
            more = _more_headings(rows[index + 1 :], below)
            has_twins = len({*names} - {""}) < len(names) - names.count("")
            above = rows[index - 1][1] if index and has_twins and not more else []
            names = _joined([_spread(above), names, *(row for _, row in more)], width)
            return Layout(delimiter, more[-1][0] if more else line, names)
    return None


def _more_headings(rows: NumberedRows, below: list[list[str]]) -> NumberedRows:
    """The rows under a header that have words, such as units, in every column of values."""
    transposed = enumerate(zip(*below, strict=False))
    columns = [n for n, cells in transposed if any(map(_IS_VALUE.fullmatch, cells))]

    def is_one(row: list[str]) -> bool:
        cells = [row[n] for n in columns if n < len(row) and row[n].lower() not in NO_VALUE]
        return bool(cells) and not any(map(_IS_VALUE.fullmatch, cells)) and not row[0][:1].isdigit()

    return list(takewhile(lambda each: is_one(each[1]), rows))


def _spread(titles: list[str]) -> list[str]:
    """A title over a group of columns stands only in the first of them."""
    return [next(filter(None, reversed(titles[: n + 1])), "") for n in range(len(titles))]


def _joined(headings: list[list[str]], width: int) -> list[str]:
    """A row that says the same of every column, such as a serial number, counts only as a unit."""
    rows = [row for row in headings if len(row) == width]
    telling = [row for row in rows if len({*row[1:]}) > 1 or row is rows[-1] or width <= 2]
    telling = telling if len(rows) > 2 else rows
    return [reduce(with_unit, filter(None, cells), "") for cells in zip(*telling, strict=True)]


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
        flattened = "unnest(row, max_depth := 5, keep_parent_names := true)"
        return f"SELECT {flattened} FROM ({rows}) AS row", hints
    layout = layout_of(source)
    named = {f"c{number}": name for number, name in enumerate(layout.names) if name}
    columns = ", ".join(f"{column} AS {quoted(name)}" for column, name in named.items())
    # Spreadsheets add empty rows, and files that were joined repeat their header.
    is_header = " AND ".join(
        f"{column} IS NOT DISTINCT FROM {literal(name)}" for column, name in named.items()
    )
    is_row = f"trim(concat({', '.join(named)}), ' -') <> '' AND NOT ({is_header})"
    first, *others = named
    stands_alone = f"trim(concat({', '.join(others) or 'NULL'})) = ''"
    is_a_note = f"{stands_alone} AND regexp_matches({first}, '^[^0-9]')"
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
        sheet = Path(folder, source.name).with_suffix(".csv")
        with sheet.open("w", encoding="utf-8", newline="") as out:
            csv.writer(out, delimiter="\t").writerows(rows)
        yield sheet
