"""Chooses the query that answers a question on one series."""

from typing import Any

from sqlglot import exp

from hey_reachy.features.lake.filters import column_of
from hey_reachy.features.lake.questions.question import Question
from hey_reachy.features.lake.questions.series import OFF, ON, Series
from hey_reachy.features.lake.statements import COUNTS

MOST_GROUPS = 400
# These add up over time. Other measures are levels, whose sum means nothing.
AMOUNTS = frozenset({"energy", "rain"})
STILL_RUNNING = ("today", "tonight", "this morning", "this afternoon", "this evening")


def aggregate_for(question: Question, series: Series) -> str:
    period = question.period
    over_time = not period.is_moment if period else question.has("past", "when")
    if question.has("count", "count_days"):
        counts_events = series.is_switch or question.threshold
        return (
            "starts"
            if counts_events and not question.has("count_readings", "count_days")
            else "count"
        )
    if question.threshold and period and over_time and not series.is_switch:
        if question.has("throughout"):
            return "max" if question.threshold[0] == "<" else "min"
        if question.has("average") or series.measures & AMOUNTS:
            return "average" if question.has("average") else "used"
    if question.threshold or series.is_switch:
        as_it_is = not period and question.has("off", "as_left") and not question.has("when")
        return "count" if over_time and not as_it_is else "latest"
    if question.has("average"):
        return "average"
    measures = series.measures
    if question.has("change") and not measures & AMOUNTS:
        return "change"
    is_amount = bool(measures & AMOUNTS) or (not measures and question.has("amount", "any"))
    if (
        is_amount
        and over_time
        and (not question.extreme or question.has("which", "by_day", "amount"))
    ):
        return "used"
    if question.extreme and (over_time or not (question.has("which") or series.groups)):
        return question.extreme
    if period and over_time and (question.has("past") or period.words not in STILL_RUNNING):
        return "average"
    return "latest"


def arguments_for(question: Question, series: Series, aggregate: str) -> dict[str, Any]:
    """For `query_iot_data`. With no aggregate it asks for rows."""
    conditions = [_one_of(label, values) for label, values in series.labels.items() if values]
    counted = _counted(question, series) if aggregate in COUNTS else series.column
    groups = [*series.groups, *["day"] * question.has("by_day", "count_days")] if aggregate else []
    arguments = {
        "table": series.entry.table.name,
        "where": exp.and_(*conditions).sql("duckdb") if conditions else "",
        "aggregate": aggregate,
        "column": counted if aggregate else "",
        "group_by": ", ".join(groups),
        "period": question.period.words if question.period else "",
        "limit": MOST_GROUPS if groups else None if aggregate else question.rows or 1,
    }
    return {name: value for name, value in arguments.items() if value}


def _counted(question: Question, series: Series) -> str:
    column = column_of(series.column)
    if question.threshold:
        return f"{column.sql('duckdb')} {question.threshold[0]} {question.threshold[1]}"
    if question.has("count_readings"):
        return series.column
    if not series.is_switch:  # "on how many days did it rain?"
        return f"{column.sql('duckdb')} > 0"
    states = OFF if question.has("off") != series.is_inverted else ON
    return exp.Lower(this=exp.cast(column, "text")).isin(*states).sql("duckdb")


def _one_of(label: str, values: list[str]) -> exp.Expr:
    return column_of(label).eq(values[0]) if len(values) == 1 else column_of(label).isin(*values)
