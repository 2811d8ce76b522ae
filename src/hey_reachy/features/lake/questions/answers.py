"""The steps that answer a sensor question: its queries, and the reply to their results."""

from collections.abc import Sequence
from functools import partial

from hey_reachy.features.lake.questions.figures import Figure, figure_of, name_of
from hey_reachy.features.lake.questions.matching import Match
from hey_reachy.features.lake.questions.queries import aggregate_for, arguments_for
from hey_reachy.features.lake.questions.question import Question
from hey_reachy.features.lake.questions.replies import MOST_NAMED, reply_to
from hey_reachy.features.lake.questions.series import Series
from hey_reachy.features.lake.questions.vocabulary import Vocabulary
from hey_reachy.features.lake.results import Rows
from hey_reachy.language.locale import table
from hey_reachy.language.periods import spoken_period
from hey_reachy.language.prose import clean_reply
from hey_reachy.language.wording import listed
from hey_reachy.skills.plan import Call, Lookup, Steps

TABLES, SCHEMA, QUERY = "list_iot_tables", "get_table_schema", "query_iot_data"
MOST_QUERIES = 12


def steps_to_answer(match: Match, vocabulary: Vocabulary) -> Steps:
    question, series = match.question, match.series
    if question.has("beyond"):
        beyond = "Sorry, I can't work that out from my readings."
        return (Lookup((), lambda _: beyond, is_guess=True),)
    counts_unknowns = question.has("count") and not match.is_named and match.unexplained
    if match.missing or not series or counts_unknowns:
        return (Lookup((Call(TABLES),), lambda _: _lacking(match, vocabulary), is_guess=True),)
    if question.rows or not (match.is_named or len(series) == 1 or question.has("count")):
        series = [min(series, key=lambda each: each.is_switch)]
        aggregates, wording = [""], _rows
    else:
        series = series[: MOST_QUERIES if match.is_named else 1]
        aggregates, wording = [aggregate_for(question, each) for each in series], _figures
    queries = zip(series, aggregates, strict=True)
    calls = tuple(Call(QUERY, arguments_for(question, *each)) for each in queries)
    return (Lookup(calls, partial(wording, question, series, vocabulary), not match.is_whole),)


def steps_to_describe(match: Match) -> Steps:
    names = list({series.entry.table.name for series in match.series}) or match.tables
    return (Call(SCHEMA, {"table": names[0]}) if len(names) == 1 else Call(TABLES),)


def _lacking(match: Match, vocabulary: Vocabulary) -> str:
    if not match.tables:
        return "I have no sensor data yet."
    terms = match.question.terms
    measure = "".join([f"{term} " for term in terms if term in vocabulary.measures][:1])
    places = [term for term in terms if term in vocabulary.places]
    where = f"the {places[0]}" if len(places) == 1 and places[0] != "living" else "that"
    return f"I have no {measure}readings for {where}."


def _figures(
    question: Question, series: Sequence[Series], vocabulary: Vocabulary, results: Sequence[Rows]
) -> str:
    figures: list[Figure] = []
    doubt = ""
    for each, result in zip(series, results, strict=True):
        aggregate = aggregate_for(question, each)
        doubt = "Going by only some of the readings: " if result.note else doubt
        for way in {row["read_as"] for row in result.data if "read_as" in row}:
            doubt = doubt or table("sensors")["use"][f"read_as_{way}"]
        rows = [row for row in result.data if row["readings"] and row[aggregate] is not None]
        figures += [figure_of(row, each, aggregate, vocabulary) for row in rows]
    # "Is the garage colder than the hall?" is about the garage.
    figures.sort(key=lambda f: [term not in vocabulary.terms(f.name) for term in question.terms])
    if figures:
        reply = reply_to(question, [f for f in figures if f.aggregate == figures[0].aggregate])
    else:
        names = listed([name_of(each, {}, vocabulary) for each in series[:MOST_NAMED]], "or")
        reply = f"I have no readings of the {names}{spoken_period(question.period)}."
    return clean_reply(doubt + reply)


def _rows(
    question: Question, series: Sequence[Series], vocabulary: Vocabulary, results: Sequence[Rows]
) -> str:
    if not (rows := results[0].data):
        return f"I have no readings of that{spoken_period(question.period)}."
    parts = [
        " ".join([*vocabulary.spoken(name), Figure(name, "", value, vocabulary.unit(name)).spoken])
        for name, value in rows[0].items()
        if series[0].entry.table.kind(name) != "time" and value is not None
    ]
    which = "The newest reading" if len(rows) == 1 else f"The newest of {len(rows)} readings"
    return clean_reply(f"{which} has {listed(parts[:MOST_NAMED])}.")
