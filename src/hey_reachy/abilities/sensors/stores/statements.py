"""Builds the one SELECT for a query. Names and values enter only as sqlglot nodes."""

from abc import ABC, abstractmethod
from datetime import datetime, timedelta
from typing import Any

import sqlglot
from sqlglot import exp

from hey_reachy.abilities.sensors.stores.database import LakeError
from hey_reachy.abilities.sensors.stores.filters import (
    as_number,
    column_of,
    parse_filter,
    time_literal,
)
from hey_reachy.abilities.sensors.stores.store import Answer, Query, Table, resolve
from hey_reachy.abilities.sensors.stores.use import AMOUNTS, TOTAL, with_steps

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


def statement_for(query: Query, table: Table) -> tuple[exp.Select, list[str]]:
    """With the name of each column that it returns."""
    conditions = [parse_filter(query.where, table)] if query.where.strip() else []
    if query.span:
        conditions += _within(rows_needed(query), table)
    condition = exp.and_(*conditions) if conditions else None
    source = exp.select().from_(exp.table_(table.name, quoted=True)).where(condition)
    if query.aggregate.strip():
        select, keys = _aggregate(query, table, source)
    else:
        keys = list(table.types)
        select = source.select(*map(column_of, keys))
        if table.clock:
            select = select.order_by(exp.Ordered(this=column_of(table.clock), desc=True))
    return select, keys


def rows_needed(query: Query) -> tuple[datetime, datetime]:
    """A running total's use in a period counts from its last reading before that."""
    assert query.span
    start, end = query.span
    if query.aggregate.strip().lower() != "used" or start.year < 1971:
        return start, end
    return start - max(LOOK_BACK, end - start), end + ONE_SECOND


def commonest_values(table: Table, column: str, most: int) -> exp.Select:
    source = exp.select(column_of(column)).from_(exp.table_(table.name, quoted=True))
    known = source.where(column_of(column).is_(exp.null()).not_())
    if table.kind(column) != "text":  # counting millions of different numbers is slow
        return known.limit(20 * most)
    return known.group_by(column_of(column)).order_by("count(*) DESC", "1").limit(most)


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
    is_a_time = {
        f"g{n}": name if name not in table.types and name in TIME_GROUPS else ""
        for n, name in enumerate(groups)
    }
    series = [alias for alias, unit in is_a_time.items() if not unit]
    steps = with_steps(inner, series, declared, f"{query.table} {column} {query.where}")
    earlier = "t" if table.types[table.clock] == "DATE" else "t - INTERVAL '1' SECOND"
    at = sqlglot.parse_one(f"CASE WHEN is_total THEN {earlier} ELSE t END", read="duckdb")
    cuts = (_cut(at, unit).as_(alias) if unit else alias for alias, unit in is_a_time.items())
    select = exp.select("v", "step", "is_total", "doubt", *cuts).from_(steps.subquery("judged"))
    if not query.span:
        return select
    start, end = (time_literal(moment, table.types[table.clock]) for moment in query.span)
    return select.where(exp.and_(at >= start, at < end))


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
    is_fit = aggregate in ("latest", *COUNTS) or table.kind(column) == "number"
    if table.kind(column) == "time" and aggregate in ("min", "max"):
        is_fit = True
    return column_of(column) if is_fit else as_number(column_of(column))


def _groups(group_by: str, table: Table) -> dict[str, exp.Expr]:
    groups: dict[str, exp.Expr] = {}
    for name in filter(None, map(str.strip, group_by.split(","))):
        name = resolve(name, [*table.types, *(TIME_GROUPS if table.clock else ())], "column")
        if name in table.types:
            groups[name] = column_of(name)
        else:
            groups[name] = _cut(column_of(table.clock or ""), name)
    return groups


def _within(span: tuple[datetime, datetime], table: Table) -> list[exp.Expr]:
    if not table.clock:
        raise LakeError(f"{table.name} has no time column, so it cannot be cut to a period.")
    start, end = (time_literal(moment, table.types[table.clock]) for moment in span)
    return [column_of(table.clock) >= start, column_of(table.clock) < end]


class SqlSession(ABC):
    @abstractmethod
    def fetch(self, select: exp.Select) -> list[tuple[Any, ...]]: ...

    def values(self, table: Table, column: str, most: int) -> list[Any]:
        rows = self.fetch(commonest_values(table, column, most))
        return list(dict.fromkeys(value for (value,) in rows))[:most]

    def answer(self, table: Table, query: Query, most: int) -> Answer:
        select, keys = statement_for(query, table)
        rows = [dict(zip(keys, row, strict=True)) for row in self.fetch(select.limit(most))]
        return Answer([{k: v for k, v in row.items() if v or k != "read_as"} for row in rows])
