"""Puts a query's figures into one sentence. Every number in it comes from a result."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from hey_reachy.abilities.sensors.ask.question import Question
from hey_reachy.abilities.sensors.ask.series import OFF, ON, Series
from hey_reachy.abilities.sensors.ask.vocabulary import Vocabulary
from hey_reachy.skills.plan import Finding
from hey_reachy.words.periods import spoken_period
from hey_reachy.words.wording import listed

MOST_TEXT_CHARS = 40
_STATES = {
    "leak|water|motion|smoke|occup|alarm|presence": ("triggered", "clear"),
    "door|window|gate|contact|open|lid|vent": ("open", "closed"),
    "": ("on", "off"),
}
MOST_NAMED = 4
Told = tuple[bool | None, str]
"""A yes or a no, where one was asked for, and the words that follow it."""
OLD = timedelta(minutes=90)
_COMPARISONS = {
    ">": (operator.gt, "above"),
    ">=": (operator.ge, "at least"),
    "<": (operator.lt, "below"),
}
_NAMES = {
    "min": "lowest",
    "max": "highest",
    "average": "average",
    "used": "total",
    "change": "change in",
}


@dataclass(frozen=True)
class Figure:
    name: str
    """Such as "kitchen temperature"."""
    aggregate: str
    value: Any
    unit: str = ""
    time: datetime | None = None
    day: datetime | None = None
    states: tuple[str, str] | None = None
    """For a switch: how its on and its off are said."""
    starts: int | None = None
    table: str = ""

    @property
    def spoken(self) -> str:
        if self.states and self.is_on is not None:
            return self.states[not self.is_on]
        if self.number is None:
            return str(self.value)[:MOST_TEXT_CHARS]
        return f"{rounded(self.number)} {self.unit}".strip()

    @property
    def is_on(self) -> bool | None:
        state = str(self.value).lower()
        return state in ON if state in (*ON, *OFF) else None

    @property
    def number(self) -> float | None:
        is_number = re.fullmatch(r"-?\d+(?:\.\d+)?(?:e[+-]?\d\d?)?", str(self.value))
        return float(self.value) if is_number else None


def rounded(number: float) -> str:
    size = abs(number)
    decimals = 0 if size >= 1000 else 1 if size >= 10 else 2 if size >= 0.1 else 4
    return f"{round(number, decimals) + 0:.15g}"


def figure_of(
    row: dict[str, Any], series: Series, aggregate: str, vocabulary: Vocabulary
) -> Figure:
    name, states, value = name_of(series, row, vocabulary), None, row[aggregate]
    if series.is_switch:
        states = next(states for words, states in _STATES.items() if re.search(words, name))
        name = re.sub(r" (?:is )?(?:open|contact|on|detected|running|active)$", "", name)
        name += " sensor" * (states[0] == "triggered")
        value = not value if series.is_inverted and aggregate == "latest" else value
    names = (series.column, *_labels(series, row), series.entry.table.name)
    declared = series.entry.table.declared.get(series.column.lower(), ("", ""))[1]
    unit = str(row.get("unit") or declared or vocabulary.unit(*names))[:MOST_TEXT_CHARS]
    time, day = (
        datetime.fromisoformat(row[key]).astimezone() if row.get(key) else None
        for key in ("time", "day")
    )
    if aggregate == "starts":
        return Figure(name, "count", row["count"], unit, time, day, states, value)
    return Figure(name, aggregate, value, unit, time, day, states, table=series.entry.table.name)


def name_of(series: Series, row: dict[str, Any], vocabulary: Vocabulary) -> str:
    """The table's name is part of it only where the labels and the column say too little."""
    labels = [word for label in _labels(series, row) for word in vocabulary.spoken(label)]
    column = vocabulary.spoken(series.column)
    says_enough = len(labels) + len(column) > 1
    table = [] if says_enough else vocabulary.spoken(series.entry.table.name)
    words = [*labels, *(word for word in table if word not in column), *column]
    return " ".join(list(dict.fromkeys(words))[:8])


def _labels(series: Series, row: dict[str, Any]) -> list[str]:
    values = (
        row.get(label) or (meant[0] if len(meant) == 1 else "")
        for label, meant in series.labels.items()
    )
    return [str(value) for value in values if value]


def reply_to(question: Question, figures: Sequence[Figure]) -> Finding:
    """There is at least one figure, and all are of one aggregate."""
    when, first = spoken_period(question.period), figures[0]
    alike = all(f.number is not None and not f.states and f.unit == first.unit for f in figures)
    verdict = None
    if first.aggregate == "count":
        verdict, text = _counts(question, figures, when)
    elif alike and len(figures) == 2 and question.figure == "difference":
        gap = (first.number or 0) - (figures[1].number or 0)
        way = "higher" if gap > 0 else "lower"
        verb = "was" if when else "is"
        size = replace(first, value=abs(gap)).spoken
        text = f"the {first.name} {verb} {size} {way} than the {figures[1].name}{when}"
    elif alike and len(figures) > 1 and question.extreme:
        verdict, text = _winner(question, figures, when)
    elif alike and len(figures) > 1 and first.aggregate == "used" and _add_up(question, figures):
        total = replace(first, value=sum(figure.number or 0 for figure in figures))
        text = f"it came to {total.spoken}{when}, for the {_some([f.name for f in figures])}"
    else:
        verdict, text = _states(question, figures, when)
    text = text if verdict is None else f"{'yes' if verdict else 'no'}, {text}"
    return Finding(f"{text[0].upper()}{text[1:]}.", verdict)


def _add_up(question: Question, figures: Sequence[Figure]) -> bool:
    """A plug's use is part of the house meter's, so two sources are added only on request."""
    is_one_source = len({figure.table for figure in figures}) == 1
    return question.scope != "each" and (is_one_source or question.scope == "together")


def _winner(question: Question, figures: Sequence[Figure], when: str) -> Told:
    best = (max if question.extreme == "max" else min)(figures, key=lambda f: f.number or 0)
    if best.day:
        return None, _statement(question, best, when)
    how = f"{_NAMES[best.aggregate]} " if best.aggregate in ("average", "used", "change") else ""
    verb = "is" if best.aggregate == "latest" and not when else "was"
    verdict = _verdict(question, best is figures[0]) if question.picks_one else None
    rank = f"{verb} the {_NAMES[question.extreme]}{when}"
    return verdict, f"the {how}{best.name} {rank}, at {best.spoken}{_aside(question, best)}"


def _states(question: Question, figures: Sequence[Figure], when: str) -> Told:
    """A yes is followed by the figures that make it so."""
    is_off = question.state == "off"
    if question.threshold:
        holds, limit = _COMPARISONS[question.threshold[0]][0], question.threshold[1]
        fitting = [f for f in figures if f.number is not None and holds(f.number, limit)]
    elif all(figure.states for figure in figures):
        fitting = [figure for figure in figures if figure.is_on is not is_off]
    elif question.scope == "any" or question.state == "on" or figures[0].aggregate == "used":
        # As in "did it rain?".
        fitting = [figure for figure in figures if figure.number]
    else:
        return None, _some([_statement(question, figure, when) for figure in figures])
    of_all = question.scope in ("all", "throughout") or (is_off and question.scope != "any")
    if of_all and question.is_yes_no and (others := [f for f in figures if f not in fitting]):
        return False, _some([_statement(question, figure, when) for figure in others])
    is_counted = question.figure == "sensors" and (question.threshold or figures[0].states)
    verdict = None if is_counted else _verdict(question, bool(fitting))
    count = f"{len(fitting)}: " if is_counted else ""
    if not fitting and len(figures) > 2 and len({figure.spoken for figure in figures}) == 1:
        return verdict, f"{count}all of them read {figures[0].spoken}{_aside(question, figures[0])}"
    return verdict, count + _some([_statement(question, e, when) for e in fitting or figures])


def _statement(question: Question, figure: Figure, when: str) -> str:
    aside = _aside(question, figure)
    if figure.aggregate == "latest":
        if question.period and question.period.is_moment:
            return f"the {figure.name} was {figure.spoken}{when}"
        return f"the {figure.name} {'was' if aside else 'is'} {figure.spoken}{aside}"
    when = f" on {_day(figure.day)}" if figure.day else when or " on record"
    when = "" if aside else when
    if figure.aggregate == "change":
        way = "rose" if figure.value > 0 else "fell" if figure.value else "changed"
        return f"the {figure.name} {way} by {replace(figure, value=abs(figure.value)).spoken}{when}"
    if figure.aggregate == "used":
        return f"the {figure.name} came to {figure.spoken}{when}"
    return f"the {_NAMES[figure.aggregate]} {figure.name}{when} was {figure.spoken}{aside}"


def _counts(question: Question, figures: Sequence[Figure], when: str) -> Told:
    first, fitting = figures[0], [figure for figure in figures if figure.value]
    if question.extreme and question.picks_one and fitting:
        fitting = [(max if question.extreme == "max" else min)(fitting, key=lambda f: f.value)]
    named = list(dict.fromkeys(figure.name for figure in fitting or figures))
    names, total = _some(named), sum(figure.value for figure in fitting)
    if question.figure == "readings" and not question.threshold:
        return None, f"I have {_so_many(total, 'reading')} of the {names}{when}"
    state = first.states[question.state == "off"] if first.states else "above zero"
    if question.threshold:
        limit = replace(first, value=question.threshold[1], states=None).spoken
        state = f"{_COMPARISONS[question.threshold[0]][1]} {limit}"
    was = f"the {names} {'was' if len(named) == 1 else 'were'}"
    if not fitting:
        count = "" if question.is_yes_no else "0 times: "
        return _verdict(question, False), f"{count}{was} never {state}{when}"
    if question.figure == "days":
        return None, f"{was} {state} on {_so_many(len({e.day for e in fitting}), 'day')}{when}"
    if question.figure == "sensors":
        return None, f"{len(named)}: {was} {state}{when}"
    last = max((figure.time for figure in fitting if figure.time), default=None)
    if question.asks == "when" and last:
        return None, f"{was} last {state} {_moment(last)}"
    when = f" on {_day(fitting[0].day)}" if fitting[0].day and len(fitting) == 1 else when
    starts = sum(figure.starts or 0 for figure in fitting)
    how_often = f"in {_so_many(total, 'reading')}"
    if starts:
        how_often = _so_many(starts, "time") + f", {how_often}" * (starts != total)
    return _verdict(question, True), f"{was} {state} {how_often}{when}"


def _aside(question: Question, figure: Figure) -> str:
    """When it was, if that is asked, or if the latest reading is old."""
    if figure.time and question.asks == "when":
        return f", {_moment(figure.time)}"
    age = datetime.now().astimezone() - figure.time if figure.time else timedelta()
    if figure.aggregate != "latest" or age < OLD:
        return ""
    for unit, hours in (("years", 8766), ("months", 730), ("days", 24)):
        if age >= timedelta(hours=2 * hours):
            return f", as of {age // timedelta(hours=hours)} {unit} ago"
    return f", as of {round(age / timedelta(hours=1))} hours ago"


def _moment(time: datetime) -> str:
    day = {0: "today", 1: "yesterday"}.get((datetime.now().date() - time.date()).days)
    clock = f"{time.hour % 12 or 12}:{time:%M} {'AM' if time.hour < 12 else 'PM'}"
    return f"{day or f'on {_day(time)}'} at {clock}"


def _day(time: datetime) -> str:
    year = "" if time.year == datetime.now().year else f", {time.year}"
    return f"{time:%A, %B} {time.day}{year}"


def _some(parts: list[str]) -> str:
    return listed(parts[:MOST_NAMED]) + (", among others" if len(parts) > MOST_NAMED else "")


def _so_many(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _verdict(question: Question, answer: bool) -> bool | None:
    return answer != question.is_inverted if question.is_yes_no else None
