"""Parses a `where` filter. Only a condition over one table's own columns gets through."""

import re
from datetime import datetime

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.annotate_types import annotate_types

from hey_reachy.abilities.sensors.stores.database import LakeError
from hey_reachy.abilities.sensors.stores.store import Table, nearest

MAX_FILTER_CHARS = 4000

_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.In, exp.Between)
_SQL_TYPES = {"time": "timestamp", "number": "double", "boolean": "boolean", "text": "varchar"}
ALLOWED = frozenset(
    {
        *(exp.Column, exp.Identifier, exp.Literal, exp.Boolean, exp.Null, exp.Paren),
        *(exp.And, exp.Or, exp.Not, exp.Is, exp.Like, exp.ILike),
        *_COMPARISONS,
        *(exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Neg, exp.Abs, exp.Round),
        *(exp.Lower, exp.Upper, exp.Trim, exp.Length, exp.Contains, exp.StartsWith, exp.Coalesce),
        *(exp.Cast, exp.TryCast, exp.DataType, exp.DataTypeParam, exp.Interval, exp.Var),
        *(exp.CurrentDate, exp.CurrentTimestamp, exp.Date, exp.Extract),
        *(exp.DateTrunc, exp.TimestampTrunc, exp.Year, exp.Month, exp.Day, exp.Hour),
    }
)


def column_of(name: str) -> exp.Column:
    return exp.column(name, quoted=True)


def as_number(value: exp.Expr) -> exp.Expr:
    """Null for a state such as "unavailable"."""
    return exp.TryCast(this=value, to=exp.DataType.build("double"))


def time_literal(moment: datetime, column_type: str) -> exp.Expr:
    """A time with no zone, in a table or a filter, is one on the local wall clock."""
    zoned, local = "TIME ZONE" in column_type, moment.astimezone()
    text = (local if zoned else local.replace(tzinfo=None)).isoformat(" ")
    return exp.cast(exp.Literal.string(text), "timestamptz" if zoned else "timestamp")


def parse_filter(where: str, table: Table) -> exp.Expr:
    """A checked filter, in which each comparison has the same type on both sides."""
    condition = checked_filter(where, table)
    for column in list(condition.find_all(exp.Column)):
        name = next(name for name in table.types if name.lower() == column.name.lower())
        column.set("this", exp.to_identifier(name, quoted=True))
    condition = exp.paren(condition, copy=False)
    for listing in reversed(list(condition.find_all(exp.In))):
        _split_by_kind(listing, table)
    for comparison in reversed(list(condition.find_all(*_COMPARISONS, exp.Like, exp.ILike))):
        _match_types(comparison, table)
    return condition


def _split_by_kind(listing: exp.In, table: Table) -> None:
    """No one type suits the whole of `room IN (101, '102A')`."""
    by_kind: dict[str | None, list[exp.Expr]] = {}
    for value in listing.expressions:
        by_kind.setdefault(_kind_of(value, table), []).append(value)
    if len(by_kind) > 1:
        lists = (listing.this.isin(*values) for values in by_kind.values())
        listing.replace(exp.paren(exp.or_(*lists)))


def _match_types(comparison: exp.Expr, table: Table) -> None:
    """DuckDB would cast by itself, but Athena refuses to."""
    sides = [(side, _kind_of(side, table)) for side in comparison.iter_expressions()]
    kinds = {kind for _, kind in sides}
    if isinstance(comparison, exp.Like | exp.ILike):
        wanted = "text"
    else:  # Home Assistant keeps every state as text, so text gives way
        wanted = next((kind for kind in ("time", "number", "boolean") if kind in kinds), "text")
    for side, kind in sides:
        if kind in (wanted, None):
            continue
        if wanted == "time" and side.is_string:
            types = (table.types[each.name] for each in comparison.find_all(exp.Column))
            side.replace(time_literal(_moment(side.name), next(types, "TIME ZONE")))
        elif wanted == "time" and kind != "text":
            raise LakeError(f"{side.sql('duckdb')} is no time like '2026-03-01 18:00'.")
        elif wanted == "number" and side.is_string:
            side.replace(_number(side.name))
        else:  # a stored value that does not fit is passed over, but a written one is a mistake
            cast = exp.Cast if isinstance(side, exp.Literal) else exp.TryCast
            side.replace(cast(this=side.copy(), to=exp.DataType.build(_SQL_TYPES[wanted])))


def _kind_of(value: exp.Expr, table: Table) -> str | None:
    """None for NULL, a time of day or a span of time, which are left to the engine."""
    typed = value.copy()
    for column in typed.find_all(exp.Column):
        column.type = exp.DataType.build(_SQL_TYPES[table.kind(column.name)])
    found = annotate_types(typed, dialect="duckdb", overwrite_types=False)
    moments = exp.DataType.TEMPORAL_TYPES - {exp.DataType.Type.TIME, exp.DataType.Type.TIMETZ}
    if isinstance(span := found.unnest(), exp.Sub) and span.right.is_type(*moments):
        return None
    families = {
        "time": moments,
        "number": exp.DataType.NUMERIC_TYPES,
        "text": exp.DataType.TEXT_TYPES,
        "boolean": {exp.DataType.Type.BOOLEAN},
    }
    return next((kind for kind, types in families.items() if found.is_type(*types)), None)


def _number(text: str) -> exp.Expr:
    if not re.fullmatch(r"-?\d+(?:\.\d+)?(?:[eE]-?\d+)?", text.strip(), re.ASCII):
        raise LakeError(f"{text[:40]!r} is compared with a number, but it is not one.")
    return exp.Literal.number(text.strip())


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError) as error:
        raise LakeError(
            f"{text[:40]!r} is no time like '2026-03-01 18:00'. Use `period` for words."
        ) from error


def checked_filter(where: str, table: Table) -> exp.Expr:
    if len(where) > MAX_FILTER_CHARS:
        raise LakeError(f"The filter is over {MAX_FILTER_CHARS} characters. Shorten it.")
    try:
        statements = [s for s in sqlglot.parse(where, read="duckdb") if s is not None]
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        raise LakeError(
            f"The filter {where!r} is not a condition. Write one like: room = 'kitchen'"
        ) from error
    if len(statements) != 1:
        raise LakeError("The filter must be exactly one condition.")
    condition = statements[0].transform(_now_as_keyword)
    names = {name.lower() for name in table.types}
    for node in list(condition.walk()):
        if type(node) not in ALLOWED:
            raise LakeError(
                f"The filter may only compare this table's columns; {node.sql('duckdb')!r} is "
                "not allowed."
            )
        node.comments = None
        if isinstance(node, exp.Column) and (node.table or node.name.lower() not in names):
            raise LakeError(
                f"There is no column {node.sql('duckdb')}. The columns are: "
                f"{', '.join(nearest(node.name, table.types))}. Text values need single quotes."
            )
    return condition


def _now_as_keyword(node: exp.Expr) -> exp.Expr:
    is_now = isinstance(node, exp.Anonymous) and node.name.lower() == "now"
    return exp.CurrentTimestamp() if is_now else node
