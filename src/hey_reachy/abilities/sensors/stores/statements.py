"""Builds the one SELECT for a query. Names and values enter only as sqlglot nodes."""

import re
from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from typing import Any, cast

import sqlglot
from sqlglot import exp

from hey_reachy.abilities.sensors.stores.database import LakeError
from hey_reachy.abilities.sensors.stores.filters import (
    as_number,
    column_of,
    parse_filter,
    time_literal,
)
from hey_reachy.abilities.sensors.stores.store import AMOUNTS, TOTAL, Answer, Query, Table, resolve
from hey_reachy.words import locale

# What each aggregate returns, as SQL over v (the value), t (its time) and the value before.
AGGREGATES = {
    "latest": {"latest": "arg_max(v, t)", "time": "max(t)"},
    "min": {"min": "min(v)", "time": "arg_min(t, v)"},
    "max": {"max": "max(v)", "time": "arg_max(t, v)"},
    "average": {"average": "avg(v)"},
    "sum": {"sum": "sum(v)"},
    "count": {"count": "count(CASE WHEN v THEN 1 END)", "time": "max(CASE WHEN v THEN t END)"},
    # How often a condition began to hold, which is less than the readings in which it held.
    "starts": {
        "starts": "count(CASE WHEN v AND NOT coalesce(prior_v, false) THEN 1 END)",
        "count": "count(CASE WHEN v THEN 1 END)",
    },
    "change": {"change": "arg_max(v, t) - arg_min(v, t)"},
    "used": {"used": "sum(CASE WHEN is_total THEN step ELSE v END)", "read_as": "max(doubt)"},
}
SPELLINGS = {
    "avg": "average",
    "mean": "average",
    "minimum": "min",
    "maximum": "max",
    "last": "latest",
    "total": "sum",
}
TIME_GROUPS = ("hour", "day", "week", "month", "year")
UNIT_COLUMNS = ("unit", "units", "unit_of_measurement")
COUNTS = ("count", "starts")
CLASS_COLUMN = "state_class"
LOOK_BACK = timedelta(days=2)  # or the period's own length, for the last reading before it
ONE_SECOND = timedelta(seconds=1)
FEWEST_TO_BE_SURE = 6  # readings

# For `used`, a running total counts by what it rose, and amounts add up.
# Over `readings`: v is a value, t its time, and {series} what tells one sensor from another.
# A fall of over a tenth is a reset, as Home Assistant has it, unless the total then goes on.
_STEPS = """
SELECT *,
    CASE WHEN is_gap OR good IS NULL THEN 0
         WHEN v < 0.9 * good OR (prior = 0 AND v > 1.5 * good) THEN v
         ELSE v - good END AS step,
    count(*) OVER ({series}) AS n,
    sum(CASE WHEN v > prior THEN 1 ELSE 0 END) OVER ({series}) AS rises,
    sum(CASE WHEN v < prior THEN 1 ELSE 0 END) OVER ({series}) AS falls,
    sum(CASE WHEN v < 0.1 * prior AND NOT is_glitch THEN 1 ELSE 0 END) OVER ({series}) AS resets,
    sum(CASE WHEN v >= 0.1 * prior AND v < 0.99 * prior AND NOT is_glitch THEN 1 ELSE 0 END)
        OVER ({series}) AS drops,
    sum(CASE WHEN v = 0 AND is_gap THEN 1 ELSE 0 END) OVER ({series}) AS zeros,
    sum(CASE WHEN v < prior AND v >= 0.99 * prior THEN prior - v ELSE 0 END)
        OVER ({series}) AS dips,
    sum(CASE WHEN v > good THEN v - good ELSE 0 END) OVER ({series}) AS gains
FROM (
    SELECT *, last_value(CASE WHEN NOT is_gap THEN v END IGNORE NULLS)
        OVER ({series} ORDER BY t ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS good
    FROM (
        SELECT *, is_glitch OR (v = 0 AND highest > 0) AS is_gap
        FROM (
            SELECT *,
                coalesce(v < 0.9 * prior AND later BETWEEN 0.99 * prior AND 1.1 * prior, false)
                AS is_glitch
            FROM (
                SELECT *, lag(v) OVER ({series} ORDER BY t) AS prior,
                    lead(v) OVER ({series} ORDER BY t) AS later,
                    max(v) OVER ({series} ORDER BY t ROWS UNBOUNDED PRECEDING) AS highest
                FROM readings
            ) AS neighbours
        ) AS glitches
    ) AS gaps
) AS goods
"""
_RISES = """(rises >= 8 * falls AND rises > 0)
    OR (drops = 0 AND resets <= 1 + n / 10 AND 2 * zeros <= n AND gains > 3 * dips AND gains > 0)"""
_IS_FLAT = "drops = 0 AND resets = 0 AND gains <= 3 * dips"


def statement_for(query: Query, table: Table) -> tuple[exp.Select, list[str]]:
    """With the name of each column that it returns."""
    conditions = [parse_filter(query.where, table)] if query.where.strip() else []
    if query.span:
        if not table.clock:
            raise LakeError(f"{table.name} has no time column, so it cannot be cut to a period.")
        start, end = (time_literal(at, table.types[table.clock]) for at in rows_needed(query))
        conditions += [column_of(table.clock) >= start, column_of(table.clock) < end]
    condition = exp.and_(*conditions) if conditions else None
    source = exp.select().from_(exp.table_(table.name, quoted=True)).where(condition)
    if query.aggregate.strip():
        return _aggregate(query, table, source)
    select = source.select(*map(column_of, table.types))
    if table.clock:
        select = select.order_by(exp.Ordered(this=column_of(table.clock), desc=True))
    return select, list(table.types)


def rows_needed(query: Query) -> tuple[datetime, datetime]:
    """A running total's use in a period counts from its last reading before that."""
    assert query.span
    start, end = query.span
    if query.aggregate.strip().lower() != "used" or start.year < 1971:
        return start, end
    return start - max(LOOK_BACK, end - start), end + ONE_SECOND


def _aggregate(query: Query, table: Table, source: exp.Select) -> tuple[exp.Select, list[str]]:
    name = query.aggregate.strip().lower()
    name = resolve(SPELLINGS.get(name, name), AGGREGATES, "aggregate")
    outputs = {**AGGREGATES[name], "readings": "count(v)"}
    if not table.clock:
        if name in ("latest", "used", "starts", "change"):
            raise LakeError(f"{table.name} has no time column, so it has no {name} value.")
        outputs.pop("time", None)
    value, groups = _value(name, query.column.strip(), table), _groups(query.group_by, table)
    if name not in COUNTS and (units := [c for c in table.types if c.lower() in UNIT_COLUMNS]):
        groups["unit"] = column_of(units[0])  # cubic metres and kilowatt hours never add up
    by = [f"g{n}" for n in range(len(groups))]
    inner = source.select(value.as_("v"), *map(exp.alias_, groups.values(), by))
    inner = inner.where(exp.paren(value).is_(exp.null()).not_())
    if table.clock:
        inner = inner.select(column_of(table.clock).as_("t"))
    if name == "used":
        inner = _as_use(inner, query, table, groups, value.name or query.column)
    elif name == "starts":
        window = f"PARTITION BY {', '.join(by)}" if by else ""
        prior = f"lag(v) OVER ({window} ORDER BY t) AS prior_v"
        inner = exp.select("*", prior).from_(inner.subquery("ordered"))
    selected = [sqlglot.parse_one(sql, read="duckdb") for sql in outputs.values()]
    select = exp.select(*by, *selected).from_(inner.subquery("readings"))
    return select.group_by(*by).order_by(*by) if by else select, [*groups, *outputs]


def _as_use(
    inner: exp.Select, query: Query, table: Table, groups: dict[str, exp.Expr], column: str
) -> exp.Select:
    """A total that is read at midnight tells of the day before, so it counts a second earlier."""
    assert table.clock
    kind = table.declared.get(column.lower(), ("", ""))[0]
    declared = f"'{kind}'" if kind in (TOTAL, AMOUNTS) else "CAST(NULL AS VARCHAR)"
    if CLASS_COLUMN in table.types:
        inner = inner.select(CLASS_COLUMN)
        declared = f"""CASE WHEN {CLASS_COLUMN} LIKE 'total%' THEN '{TOTAL}'
            WHEN {CLASS_COLUMN} = 'measurement' THEN '{AMOUNTS}' END"""
    time_units = {
        f"g{n}": name if name not in table.types and name in TIME_GROUPS else ""
        for n, name in enumerate(groups)
    }
    series = [alias for alias, unit in time_units.items() if not unit]
    steps = _with_steps(inner, series, declared, f"{query.table} {column} {query.where}")
    earlier = "t" if table.types[table.clock] == "DATE" else "t - INTERVAL '1' SECOND"
    at = sqlglot.parse_one(f"CASE WHEN is_total THEN {earlier} ELSE t END", read="duckdb")
    cuts = (_cut(at, unit).as_(alias) if unit else alias for alias, unit in time_units.items())
    select = exp.select("v", "step", "is_total", "doubt", *cuts).from_(steps.subquery("judged"))
    if not query.span:
        return select
    start, end = (time_literal(moment, table.types[table.clock]) for moment in query.span)
    return select.where(exp.and_(at >= start, at < end))


def _with_steps(readings: exp.Select, series: list[str], declared: str, names: str) -> exp.Select:
    """Adds `step`, which a total rose by, `is_total`, and `doubt`, which says how it was read.

    `declared` is SQL for TOTAL, AMOUNTS or null. Names settle only what the values leave open.
    """
    words = re.sub(r"[\W_]+", " ", names.lower())
    is_a_total, is_an_amount = (
        re.search(locale.table("sensors")["use"][key], words) for key in ("totals", "amounts")
    )
    by_values = f"({_RISES}) OR ({_IS_FLAT} AND {bool(is_a_total or not is_an_amount)})"
    if is_an_amount and not is_a_total:
        by_values = f"({by_values}) AND n >= {FEWEST_TO_BE_SURE}"
    is_open = f"(n < {FEWEST_TO_BE_SURE} AND ({_RISES})) OR (({_IS_FLAT}) AND highest > 0)"
    is_total = f"coalesce({declared} = '{TOTAL}', {by_values})"
    doubt = f"""CASE WHEN {declared} IS NULL AND {not (is_a_total or is_an_amount)} AND ({is_open})
        THEN CASE WHEN {is_total} THEN '{TOTAL}' ELSE '{AMOUNTS}' END END"""
    steps = _STEPS.format(series=f"PARTITION BY {', '.join(series)}" if series else "")
    select = sqlglot.parse_one(
        f"SELECT *, {is_total} AS is_total, {doubt} AS doubt FROM ({steps}) AS steps", read="duckdb"
    )
    [source] = [each for each in select.find_all(exp.Table) if each.name == "readings"]
    source.replace(readings.subquery("readings"))
    return cast(exp.Select, select)


def _cut(time: exp.Expr, unit: str) -> exp.Expr:
    cut = exp.TimestampTrunc(this=time.copy(), unit=exp.var(unit.upper()))
    return cut if unit == "hour" else exp.cast(cut, "date")


def _value(aggregate: str, column: str, table: Table) -> exp.Expr:
    if aggregate in COUNTS:
        if column in ("", "*"):
            return exp.true()
        named = next((name for name in table.types if name.lower() == column.lower()), None)
        if named is None:
            return parse_filter(column, table)
        if table.kind(named) != "boolean":
            return exp.case().when(column_of(named).is_(exp.null()).not_(), exp.true())
    numbers = [name for name in table.types if table.kind(name) == "number"]
    if not column and len(numbers) == 1:
        column = numbers[0]
    column = resolve(column, table.types, "column")
    kinds = ("number", "time") if aggregate in ("min", "max") else ("number",)
    is_fit = aggregate in ("latest", *COUNTS) or table.kind(column) in kinds
    return column_of(column) if is_fit else as_number(column_of(column))


def _groups(group_by: str, table: Table) -> dict[str, exp.Expr]:
    groups: dict[str, exp.Expr] = {}
    for name in filter(None, map(str.strip, group_by.split(","))):
        name = resolve(name, [*table.types, *(TIME_GROUPS if table.clock else ())], "column")
        is_a_column = name in table.types
        groups[name] = column_of(name) if is_a_column else _cut(column_of(table.clock or ""), name)
    return groups


class SqlSession(ABC):
    @abstractmethod
    def fetch(self, select: exp.Select) -> list[tuple[Any, ...]]: ...

    def values(self, table: Table, column: str, most: int) -> list[Any]:
        source = exp.select(column_of(column)).from_(exp.table_(table.name, quoted=True))
        known = source.where(column_of(column).is_(exp.null()).not_())
        if table.kind(column) == "text":
            select = known.group_by(column_of(column)).order_by("count(*) DESC", "1").limit(most)
        else:  # counting millions of different numbers is slow
            select = known.limit(20 * most)
        return list(dict.fromkeys(value for (value,) in self.fetch(select)))[:most]

    def answer(self, table: Table, query: Query, most: int) -> Answer:
        select, keys = statement_for(query, table)
        rows = [dict(zip(keys, row, strict=True)) for row in self.fetch(select.limit(most))]
        return Answer([{k: v for k, v in row.items() if v or k != "read_as"} for row in rows])
