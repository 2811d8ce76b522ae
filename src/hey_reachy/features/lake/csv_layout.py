"""Finds where a CSV file's table starts, and hands the reading of it to DuckDB.

DuckDB's own sniffer misreads 6 of our 10 test files, such as one with a title above its header.
"""

import csv
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mode

from hey_reachy.features.lake.database import LakeError, literal

HEAD_LINES = 60
LONGEST_LINE = 100_000
DELIMITERS = "\t;,| "  # a comma may be a decimal mark, so it comes after the semicolon
_IS_VALUE = re.compile(r"[-+\d.,:/ TZ]*\d[-+\d.,:/ TZ]*")


@dataclass(frozen=True)
class Layout:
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
        raise LakeError(f"Cannot read {file}: {error}. Save it as CSV in UTF-8.") from error
    if not layouts:
        raise LakeError(
            f"{file} needs a header line of two or more column names, with rows below it."
        )
    return min(layouts, key=lambda layout: (layout.delimiter == " ", -len(layout.names)))


def _layout(head: list[str], delimiter: str) -> Layout | None:
    reader = csv.reader(head, delimiter=delimiter)
    rows = [(reader.line_num, [*map(str.strip, row)]) for row in reader if "".join(row).strip()]
    if len(rows) < 2:
        return None
    below = [row for _, row in rows[len(rows) // 2 :]]
    width = mode(map(len, reversed(below)))
    used = [n for n in range(1, width) if any(row[n] for row in below if len(row) == width)]
    for line, row in rows[:-1]:
        names = [""] * (len(row) == width - 1) + row
        if len(names) == width and used and all(names[n] for n in used):
            return None if any(map(_IS_VALUE.fullmatch, names)) else Layout(delimiter, line, names)
    return None
