"""The lines of the page's plot. They are the series and the queries of the spoken answers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from hey_reachy.abilities.sensors.ask.answers import being, rows_of
from hey_reachy.abilities.sensors.ask.replies import name_of
from hey_reachy.abilities.sensors.ask.series import Series, SeriesFinder
from hey_reachy.abilities.sensors.ask.vocabulary import Vocabulary
from hey_reachy.abilities.sensors.lake import Lake
from hey_reachy.abilities.sensors.stores.store import Query, Session, span_of, table_named

MOST_POINTS = 3000


def plot_of(lake: Lake, table: str, number: int, period: str) -> dict[str, Any]:
    """The names of the table's series, and the lines of one of them."""
    vocabulary, lines = Vocabulary(), defaultdict[str, dict[float, float]](dict)
    with lake.session() as session:
        entry = lake.entry(session, table_named(session, table))
        every = SeriesFinder([entry], vocabulary).every(entry) if entry.table.clock else []
        for series in every[number : number + 1]:
            for row, value in _points(session, series, period):
                label = ", ".join(str(row[each]) for each in series.groups)
                at = datetime.fromisoformat(str(row["time"])).timestamp()
                lines[label or name_of(series, {}, vocabulary)][at] = value
    return {
        "names": [name_of(each, {}, vocabulary) or each.column for each in every],
        "is_switch": any(each.is_switch for each in every[number : number + 1]),
        "lines": {label: [*zip(*sorted(e.items()), strict=True)] for label, e in lines.items()},
    }


def _points(session: Session, series: Series, period: str) -> Iterator[tuple[Any, float]]:
    """Of too many readings, it takes the lowest and the highest of each hour, day or longer."""
    table = series.entry.table
    whole = Query(table.name, where=rows_of(series), column=series.column, span=span_of(period))
    for is_high in (False, True):
        query = replace(whole, aggregate="max" if is_high else "min")
        if series.is_switch:
            query = replace(whole, aggregate="count", column=being(series, is_on=is_high))
        for step in (table.clock or "", "hour", "day", "week", "month"):
            grouped = replace(query, group_by=", ".join([*series.groups, step]))
            if len(rows := session.answer(table, grouped, MOST_POINTS + 1).rows) <= MOST_POINTS:
                break
        for row in (each for each in rows if each["time"] and each["readings"]):
            yield row, float(is_high if series.is_switch else row[query.aggregate])
