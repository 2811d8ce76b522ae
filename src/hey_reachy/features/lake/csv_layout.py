"""Finds where a CSV file's table starts, and hands the reading of it to DuckDB.

DuckDB's own sniffer misreads 6 of our 10 test files, such as one with a title above its header.
"""

import csv
import re
from dataclasses import dataclass
from functools import reduce
from itertools import islice, takewhile
from pathlib import Path
from statistics import mode

from hey_reachy.features.lake.cell_units import with_unit
from hey_reachy.features.lake.column_types import NO_VALUE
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
            above = rows[index - 1][1] if index and _has_twins(names) and not more else []
            names = _joined([_spread(above), names, *(row for _, row in more)], width)
            return Layout(delimiter, more[-1][0] if more else line, names)
    return None


def _more_headings(
    rows: list[tuple[int, list[str]]], below: list[list[str]]
) -> list[tuple[int, list[str]]]:
    """The rows under a header that have words, such as units, in every column of values."""
    columns = [
        n
        for n, cells in enumerate(zip(*below, strict=False))
        if any(map(_IS_VALUE.fullmatch, cells))
    ]

    def is_one(row: list[str]) -> bool:
        cells = [row[n] for n in columns if n < len(row) and row[n].lower() not in NO_VALUE]
        return bool(cells) and not any(map(_IS_VALUE.fullmatch, cells)) and not row[0][:1].isdigit()

    return list(takewhile(lambda each: is_one(each[1]), rows))


def _has_twins(names: list[str]) -> bool:
    return len({*names} - {""}) < len([name for name in names if name])


def _spread(titles: list[str]) -> list[str]:
    """A title over a group of columns stands only in the first of them."""
    return [next(filter(None, reversed(titles[: n + 1])), "") for n in range(len(titles))]


def _joined(headings: list[list[str]], width: int) -> list[str]:
    """A row that says the same of every column, such as a serial number, counts only as a unit."""
    rows = [row for row in headings if len(row) == width]
    telling = [row for row in rows if len({*row[1:]}) > 1 or row is rows[-1] or width <= 2]
    telling = telling if len(rows) > 2 else rows
    return [reduce(with_unit, filter(None, cells), "") for cells in zip(*telling, strict=True)]
