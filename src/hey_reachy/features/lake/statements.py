"""Builds the one SELECT for a query. Names and values enter only as sqlglot nodes."""

from datetime import datetime

import sqlglot
from sqlglot import exp

from hey_reachy.features.lake.database import LakeError
from hey_reachy.features.lake.filters import as_number, column_of, parse_filter, time_literal
from hey_reachy.features.lake.names import resolve
from hey_reachy.features.lake.store import Query, Table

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
    # A meter only rises, but for resets. Its use is what it rose by, and not its sum.
    "used": {
        "used": """CASE WHEN (max(v - prior_v) > 0 OR is_meter) AND
                count(CASE WHEN v > prior_v THEN 1 END)
                >= 8 * count(CASE WHEN v < prior_v THEN 1 END)
            THEN coalesce(sum(CASE WHEN v >= prior_v THEN v - prior_v
                                   WHEN v < prior_v / 2 THEN v END), 0)
            ELSE sum(v) END"""
    },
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
METER_WORDS = ("meter", "total", "cumulative")


def statement_for(query: Query, table: Table) -> tuple[exp.Select, list[str]]:
    """With the name of each column that it returns."""
    conditions = [parse_filter(query.where, table)] if query.where.strip() else []
    if query.span:
        conditions += _within(query.span, table)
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
    groups = _groups(query.group_by, table)
    value = _value(name, query.column.strip(), table)
    inner = source.select(
        value.as_("v"), *(group.as_(f"g{n}") for n, group in enumerate(groups.values()))
    )
    inner = inner.where(exp.paren(value).is_(exp.null()).not_())
    if table.clock:
        inner = inner.select(column_of(table.clock).as_("t"))
    if unit := next(
        (c for c in table.types if c.lower() in UNIT_COLUMNS and name not in COUNTS), None
    ):
        inner = inner.select(column_of(unit).as_("u"))
        outputs["unit"] = "max(u)"
    by = [f"g{n}" for n in range(len(groups))]
    if name in ("used", "starts"):
        window = f"PARTITION BY {', '.join(by)}" if by else ""
        inner = exp.select("*", f"lag(v) OVER ({window} ORDER BY t) AS prior_v").from_(
            inner.subquery("ordered")
        )
        names = f"{query.table} {query.column} {query.where}".lower()
        outputs[name] = outputs[name].replace(
            "is_meter", str(any(word in names for word in METER_WORDS))
        )
    selected = [sqlglot.parse_one(sql, read="duckdb") for sql in outputs.values()]
    select = exp.select(*by, *selected).from_(inner.subquery("readings"))
    return select.group_by(*by).order_by(*by) if by else select, [*groups, *outputs]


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
            cut = exp.TimestampTrunc(this=column_of(table.clock or ""), unit=exp.var(name.upper()))
            groups[name] = cut if name == "hour" else exp.cast(cut, "date")
    return groups


def _within(span: tuple[datetime, datetime], table: Table) -> list[exp.Expr]:
    if not table.clock:
        raise LakeError(f"{table.name} has no time column, so it cannot be cut to a period.")
    start, end = (time_literal(moment, table.types[table.clock]) for moment in span)
    return [column_of(table.clock) >= start, column_of(table.clock) < end]
