"""Whatever is written as a filter, what runs is one condition on the table's own columns."""

import duckdb
import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlglot import exp

from hey_reachy.abilities.sensors.stores.database import LakeError, literal, reading, writing
from hey_reachy.abilities.sensors.stores.filters import parse_filter
from hey_reachy.abilities.sensors.stores.statements import statement_for
from hey_reachy.abilities.sensors.stores.store import Query, Table

TABLE = Table("climate", {"time": "TIMESTAMP", "room": "VARCHAR", "heat": "DOUBLE"})
PIECES = """room heat time secret climate.room 1 'a' ' " \\ = < AND OR NOT IN ( ) , ; -- /* */
$$ ? $1 :: SELECT FROM UNION DROP TABLE lower( read_text( getenv( COLUMNS( * NULL IS LIKE INTERVAL
DAY CAST( AS [ ]"""
ATOMS = (
    "room",
    "heat",
    "1",
    "'a'",
    "secret",
    "(SELECT 1)",
    "getenv('HOME')",
    "(FROM secret)",
    "now()",
)
FORMS = (
    "{} = {}",
    "({}) OR ({})",
    "{} IN ({})",
    "coalesce({}, {})",
    "{} /* {} */",
    "{}; {}",
    "{} UNION SELECT {}",
)
filters = st.one_of(
    st.lists(st.sampled_from(PIECES.split()), max_size=10).map(" ".join),
    st.recursive(
        st.sampled_from(ATOMS),
        lambda part: st.builds(str.format, st.sampled_from(FORMS), part, part),
    ),
    st.text(max_size=30),
)


@settings(max_examples=1500, deadline=None, database=None, derandomize=True)
@given(filters, st.sampled_from(["duckdb", "athena"]))
def test_what_passes_reads_only_its_own_table(where, dialect):
    try:
        sql = statement_for(Query("climate", where=where), TABLE)[0].sql(dialect)
    except LakeError:
        return
    [statement] = sqlglot.parse(sql, read=dialect)
    assert [table.name for table in statement.find_all(exp.Table)] == ["climate"]
    assert len(list(statement.find_all(exp.Select))) == 1
    assert {column.name for column in statement.find_all(exp.Column)} <= TABLE.types.keys()
    assert not statement.find(exp.Anonymous)


@settings(max_examples=100, deadline=None, database=None, derandomize=True)
@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=20))
def test_any_text_stays_text(text):
    select, _ = statement_for(Query("climate", where=f"room = {literal(text)}"), TABLE)
    rows = "WITH climate AS (SELECT NULL AS time, ? AS room, 1 AS heat) "

    assert duckdb.execute(rows + select.sql("duckdb"), [text]).fetchall() == [(None, text, 1)]


@pytest.mark.parametrize(
    "where",
    [
        "1=1; DROP TABLE climate",
        "room IN (SELECT version FROM reachy.format)",
        "length(read_text('readings.csv')) > 0",
        "1=1 UNION SELECT 1, 2, 3",
        "getenv('HOME') = ''",
        "other.room = 'hall'",
        "room = 'unclosed",
        "(" * 900 + "1" + ")" * 900,
    ],
)
def test_known_tricks_are_refused_as_a_filter_and_as_a_count(where):
    for query in (Query("climate", where=where), Query("climate", aggregate="count", column=where)):
        with pytest.raises(LakeError):
            statement_for(query, TABLE)


@pytest.mark.parametrize("sql", ["FROM read_text('pyproject.toml')", "DROP TABLE reachy.format"])
def test_the_engine_itself_refuses_files_and_changes(tmp_path, sql):
    with writing(tmp_path / "lake.duckdb"):
        pass
    with reading(tmp_path / "lake.duckdb") as lake, pytest.raises(duckdb.Error):
        lake.execute(sql)


MIXED_ROWS = """WITH mixed AS (SELECT
    timestamp '2020-03-01' + interval (i) hour AS time, time '00:00' + interval (i) hour AS clock,
    date '2020-03-01' AS day, ['101', '102A', 'hall'][i % 3 + 1] AS room, i - 3.0 AS heat,
    9007199254740992 + i AS serial FROM range(24) AS hours(i)) """


def rows_where(where):
    described = duckdb.execute(f"DESCRIBE {MIXED_ROWS} FROM mixed").fetchall()
    condition = parse_filter(where, Table("mixed", {row[0]: row[1] for row in described}))
    return len(
        duckdb.execute(f"{MIXED_ROWS} FROM mixed WHERE {condition.sql('duckdb')}").fetchall()
    )


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("room IN (101, '102A')", 16),
        ("room NOT IN ('102A', 7) AND heat < 0", 1),
        ("heat = '-2'", 1),
        ("serial = '9007199254740993'", 1),
        ("clock > time '18:00'", 5),
        ("cast(time AS time) > '18:00'", 5),
        ("current_date - day > 700", 24),
        ("(now() - time) > '900 days'", 24),
    ],
)
def test_matching_the_types_loses_no_row(where, rows):
    assert rows_where(where) == rows


def test_a_word_is_not_quietly_compared_with_a_number():
    with pytest.raises(LakeError, match="'warm' is compared with a number"):
        rows_where("heat = 'warm'")
