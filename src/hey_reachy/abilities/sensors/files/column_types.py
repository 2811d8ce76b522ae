"""Gives each text column the type that all its values have. It refuses what reads two ways.

DuckDB's own types would leave 1.021,5 and 1/15/2026 10:00 AM as text, and guess at 03/04/2026.
"""

import logging
import re
from dataclasses import dataclass, field, replace

from hey_reachy.abilities.sensors.stores.database import (
    Connection,
    LakeError,
    literal,
    one_value,
    quoted,
    types_of,
)

log = logging.getLogger(__name__)

MOST_UNITS = 6
_WITH_UNIT = r"^([+-]?\d(?:[\d.,\pZ]*\d)?)(\pZ?(?:%|°?\pL{1,10}[23²³]?(?:/\pL{1,3}[23²³]?)?|°))$"
SAMPLE_ROWS = 5000
_NOT_FINITE = ("nan", "inf", "infinity")
_SHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#num!")
NO_VALUE = ("", "-", "na", "n/a", "null", "unavailable", "unknown", *_NOT_FINITE, *_SHEET_ERRORS)
_TIME_NAME = re.compile(r"(?i)time|date|epoch|unix|^ts$|_ts$|_at$|^last_|^created|^when$")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%g", " %I:%M %p", " %I:%M:%S %p")
_NUMBERS = ("whole", "point", "comma")
_ISO_DAY = r"\d{4}[-/]\d\d?[-/]\d\d?"


@dataclass(frozen=True)
class Hints:
    date_format: str | None = None
    decimal: str | None = None
    has_semicolons: bool = False
    """Between its fields. Such a file is from a country with decimal commas, or it is not."""
    times_are_utc: bool = False


@dataclass
class _Column:
    """What is known so far of a text column."""

    name: str
    text: str
    """SQL for a cell's text, without its unit."""
    unit: str = ""
    factor: str = ""
    """SQL for what its number must be multiplied by. It is empty where all cells agree."""
    readings: dict[str, str] = field(default_factory=dict)
    """SQL for each way to read the text that is not ruled out."""
    values: int = 0
    with_digits: int = 0
    read: dict[str, int] = field(default_factory=dict)
    """Of its `values`, how many each way could read."""

    @property
    def numbers(self) -> int:
        return max(self.read.get(kind, 0) for kind in _NUMBERS)

    def fits(self, kind: str) -> bool:
        """A word such as ERR among numbers does not rule out the way that they are written."""
        is_best = kind in _NUMBERS and self.read[kind] == self.numbers > self.with_digits / 2
        return is_best or self.read[kind] == self.values


def with_unit(name: str, unit: str) -> str:
    """A name that ends in its unit does not get it twice."""
    is_said = re.search(rf"(?i)(?:^|[\W_]){re.escape(unit)}\W*$", name)
    return name if is_said else f"{name} {unit}".strip()


def _column_of(lake: Connection, sample: str, source: str, name: str) -> _Column:
    """It has a unit if most of its cells in `sample` have one."""
    text = _text(name)
    ending = f"regexp_extract({text}, '{_WITH_UNIT}', 2)"
    if not one_value(lake, f"SELECT 2 * count_if({ending} <> '') > count({text}) FROM {sample}"):
        return _Column(name, text)
    found = f"SELECT DISTINCT {ending} AS e FROM {source} WHERE e <> '' ORDER BY e"
    endings = [each for (each,) in lake.execute(f"{found} LIMIT {MOST_UNITS + 1}").fetchall()]
    if all(each[0].isalpha() and each.islower() for each in endings):
        return _Column(name, text)  # labels, such as 1st or 2a
    number = f"regexp_replace({text}, '{_WITH_UNIT}', '\\1')"
    units = sorted({each.strip() for each in endings})
    if len(units) == 1:
        return _Column(name, number, units[0])
    if len(endings) > MOST_UNITS or not (factors := _in_the_smallest(units)):
        log.warning(
            "The numbers of %r have both %r and %r after them, so figures will leave them out.",
            *(name, units[0], units[1]),
        )
        return _Column(name, text)
    cases = " ".join(f"WHEN {literal(each)} THEN {factors[each.strip()]}" for each in endings)
    smallest = min(units, key=factors.__getitem__)
    return _Column(name, number, smallest, f"(CASE {ending} {cases} ELSE 1 END)::DOUBLE")


def _in_the_smallest(units: list[str]) -> dict[str, float]:
    """A dashboard writes 950 W, and then 1.2 kW. It is empty unless all differ only in scale."""
    import pint  # it takes half a second

    amount = pint.UnitRegistry[float]().Quantity
    try:
        if any(amount(0, each).m_as(units[0]) for each in units):
            return {}  # such as °C and °F
        sizes = {each: float(amount(1, each).m_as(units[0])) for each in units}
    except (pint.PintError, ValueError):
        return {}
    return {each: size / min(sizes.values()) for each, size in sizes.items()}


def typed_select(lake: Connection, source: str, hints: Hints) -> str:
    """SQL for the rows of the view or table `source`."""
    types = types_of(lake, source)
    sample = f"(FROM {source} LIMIT {SAMPLE_ROWS})"
    texts = [_column_of(lake, sample, source, name) for name in types if types[name] == "VARCHAR"]
    for each in texts:
        is_utc = hints.times_are_utc or "UTC" in each.name
        each.readings = _readings(each.text, replace(hints, times_are_utc=is_utc))
    # The first rows rule out most readings, so that the whole file is tried on few.
    for rows in (sample, source):
        _count_cells(lake, rows, texts)
        for each in texts:
            _refuse_odd_time(lake, rows, each)
            fits = each.values > 0 or rows == sample
            each.readings = {k: sql for k, sql in each.readings.items() if fits and each.fits(k)}
    for each in texts:
        if each.readings.keys() & set(_NUMBERS) == {"point", "comma"}:
            mark = _decimal_mark(lake, source, each.name, texts, hints)
            each.readings = {mark: each.readings[mark]}
    columns = {name: quoted(name) for name in types} | {each.name: _typed(each) for each in texts}
    readings = {e.name: e.readings for e in texts if e.values in e.read.values()}  # with no words
    _join_date_and_time(columns, readings)
    for name in filter(_TIME_NAME.search, types):
        reads_as_number = {"whole", "point"}.intersection(readings.get(name, ()))
        if types[name] in ("BIGINT", "UBIGINT", "DOUBLE") or reads_as_number:
            columns[name] = _from_epoch(lake, source, name, columns[name])
    names = {each.name: with_unit(each.name, each.unit) for each in texts if each.unit}
    selected = (f"{sql} AS {quoted(names.get(name, name))}" for name, sql in columns.items())
    return f"SELECT {', '.join(selected)} FROM {source}"


def _count_cells(lake: Connection, rows: str, texts: list[_Column]) -> None:
    tests = []
    for each in texts:
        has_digits = f"nullif(regexp_matches({each.text}, '[0-9]'), false)"
        tests += [f"count({sql})" for sql in (each.text, has_digits, *each.readings.values())]
    counts = iter(lake.execute(f"SELECT 1, {', '.join(tests)} FROM {rows}").fetchall()[0][1:])
    for each in texts:
        each.values, each.with_digits = next(counts), next(counts)
        each.read = {kind: next(counts) for kind in each.readings}


def _typed(column: _Column) -> str:
    if {"day first", "month first"} <= column.readings.keys():
        raise LakeError(
            f"the dates in {column.name!r} could have the day or the month first. Say which, "
            "such as --date-format '%d/%m/%Y %H:%M' or --date-format '%m/%d/%Y'"
        )
    as_text = f"nfc_normalize({column.text})"
    if not (value := next(iter(column.readings.values()), "")):
        return as_text
    if column.factor:
        value = f"round(({value}) * {column.factor}, 9)"
    if column.values in column.read.values():
        return value
    # The column stays text, to keep its words. Its numbers are written as a query reads them.
    if column.numbers > column.values / 2:
        log.warning(
            "Some values of %r are no numbers, and figures will leave them out.", column.name
        )
    return f"coalesce(nullif({value}, TRY_CAST({column.text} AS DOUBLE))::VARCHAR, {as_text})"


def _text(name: str) -> str:
    text = f"trim(replace({quoted(name)}, '\N{MINUS SIGN}', '-'))"
    return f"(CASE WHEN lower({text}) NOT IN {NO_VALUE} THEN {text} END)"


def _readings(text: str, hints: Hints) -> dict[str, str]:
    """SQL for each way to read the text, the likeliest first. Each gives null where it fails."""

    def where(pattern: str, kind: str, cleaned: str = text) -> str:
        fits = f"regexp_full_match({text}, '{pattern}')"
        return f"CASE WHEN {fits} THEN TRY_CAST({cleaned} AS {kind}) END"

    def dated(day: str, gaps: str = "[-./]") -> str:
        formats = [f"{day}{year}{clock}" for year in ("%y", "%Y") for clock in _CLOCKS]
        slashed = rf"regexp_replace(replace({text}, ',', ''), '^(\w+){gaps}(\w+){gaps}', '\1/\2/')"
        return f"try_strptime({slashed}, {formats})"

    naive = where(rf"{_ISO_DAY}(?:[ T][\d:.]+)?", "TIMESTAMP")
    readings = {
        "whole": where(r"[+-]?(?:0|[1-9]\d{0,17})", "BIGINT"),
        "point": where(
            r"[+-]?(?:(?:0|[1-9]\d{0,15}|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?",
            "DOUBLE",
            f"replace({text}, ',', '')",
        ),
        "comma": where(
            r"[+-]?(?:0|[1-9]\d{0,15}|[1-9]\d{0,2}(?:[.\pZ]\d{3})+)(?:,\d+)?",
            "DOUBLE",
            f"replace(regexp_replace({text}, '[.\\pZ]', '', 'g'), ',', '.')",
        ),
        "boolean": where("(?i)true|false", "BOOLEAN"),
        "clock": where(r"\d\d?:\d\d(?::[\d.]+)?", "TIME"),
        "date": where(_ISO_DAY, "DATE"),
        "time": f"timezone('UTC', {naive})" if hints.times_are_utc else naive,
        "zoned time": where(rf"{_ISO_DAY}[ T].+", "TIMESTAMPTZ"),
        "day first": dated("%d/%m/"),
        "month first": dated("%m/%d/"),
        "day and name": dated("%d/%b/", "[- ]"),
        "name and day": dated("%b/%d/", " "),
    }
    if hints.date_format:
        del readings["day first"], readings["month first"]
        readings = {"given time": f"try_strptime({text}, {literal(hints.date_format)})", **readings}
        if not re.search("%[HI]", hints.date_format):
            readings["given time"] += "::DATE"
    if hints.decimal:
        del readings["comma" if hints.decimal == "." else "point"]
    return readings


def _decimal_mark(
    lake: Connection, source: str, name: str, texts: list[_Column], hints: Hints
) -> str:
    """For a column whose values all look like 21.500, or all like 21,500."""
    if not hints.has_semicolons:
        return "point"
    marks = (each.readings.keys() & {"point", "comma"} for each in texts)
    plain = {each.pop() for each in marks if len(each) == 1}
    if len(plain) == 1:
        return plain.pop()
    pointed = f"SELECT {quoted(name)} FROM {source} WHERE {quoted(name)} LIKE '%.%' LIMIT 1"
    if found := lake.execute(pointed).fetchall():
        raise LakeError(
            f"in {name!r}, the point of {found[0][0]} could be a decimal mark, or mark thousands. "
            "Say which is the decimal mark, with --decimal . or --decimal ,"
        )
    return "comma"


def _refuse_odd_time(lake: Connection, rows: str, column: _Column) -> None:
    """As text, a column of times would leave every period and "latest" without an answer."""
    name, read = column.name, column.read
    times = [kind for kind in read if re.search("time|date|day|first", kind)]
    best = max(times, key=read.__getitem__, default=None)
    if best and column.values / 2 <= read[best] < column.values:
        is_odd = f"odd IS NOT NULL AND ({column.readings[best]}) IS NULL"
        value = one_value(lake, f"SELECT {_text(name)} AS odd FROM {rows} WHERE {is_odd} LIMIT 1")
        raise LakeError(f"{name!r} holds times, but {value[:60]!r} is not written like the others")


def _join_date_and_time(columns: dict[str, str], readings: dict[str, dict[str, str]]) -> None:
    is_a_day = re.compile("date|day|first|given").search
    days = [name for name, fits in readings.items() if any(map(is_a_day, fits))]
    clocks = [name for name, fits in readings.items() if "clock" in fits]
    for day, clock in zip(days, clocks, strict=True) if len(days) == len(clocks) else ():
        columns[clock] = f"({columns.pop(day)})::DATE + {columns[clock]}"


def _from_epoch(lake: Connection, source: str, name: str, number: str) -> str:
    """Seconds, or thousandths of them, since 1970. A duration is too small to pass for one."""
    [(least, most)] = lake.execute(f"SELECT min({number}), max({number}) FROM {source}").fetchall()
    if least and least > 36_526 and most < 55_000 and name.lower() in ("date", "time", "timestamp"):
        return f"TIMESTAMP '1899-12-30' + to_seconds(round(({number}) * 86400))"  # a spreadsheet's
    for per_second in (1, 10**3, 10**6, 10**9):
        if least and least >= 8e8 * per_second and most < 4e9 * per_second:
            return f"to_timestamp(({number}) / {per_second})"
    return number
