from datetime import UTC, datetime, timedelta

import pytest

from hey_reachy.pipeline.wake.replies import is_grounded
from hey_reachy.words.periods import find_period
from tests.support.virtual_time import in_zone


@pytest.fixture
def in_berlin():
    with in_zone("Europe/Berlin"):
        yield


@pytest.mark.parametrize(
    ("words", "start", "hours"),
    [
        ("today", "03-28 23:00", 23),
        ("yesterday", "03-27 23:00", 24),
        ("last night", "03-28 17:00", 11),
        ("this morning", "03-29 04:00", 6),
        ("in the past twelve hours", "03-28 22:00", 12),
        ("this week", "03-22 23:00", 167),
        ("last week", "03-15 23:00", 168),
        ("on Friday evening", "03-27 17:00", 6),
        ("on the third of March", "03-02 23:00", 24),
        ("March 21st, 2026", "03-20 23:00", 24),
        ("on 2026-03-21", "03-20 23:00", 24),
        ("from 2026-03-01 to 2026-03-02", "02-28 23:00", 48),
        ("since 27/3", "03-26 23:00", 71),
        ("on 21.3.2026", "03-20 23:00", 24),
        ("in February", "01-31 23:00", 672),
        ("since Friday", "03-26 23:00", 71),
        ("between 2 and 5 pm yesterday", "03-28 13:00", 3),
        ("Monday last week", "03-15 23:00", 24),
        ("since February", "01-31 23:00", 1367),
        ("the last 2 months", "01-29 11:00", 1415),
        ("between 2 pm and 5 pm yesterday", "03-28 13:00", 3),
    ],
)
def test_periods_on_the_day_that_the_clocks_go_forward(in_berlin, words, start, hours):
    period = find_period(words, datetime(2026, 3, 29, 12))

    assert f"{period.start.astimezone(UTC):%m-%d %H:%M}" == start
    assert (period.end - period.start) // timedelta(hours=1) == hours
    assert find_period(period.words, datetime(2026, 3, 29, 12)) == period


@pytest.mark.parametrize(
    ("question", "words", "span"),
    [
        (
            "the kitchen temperature at half past six yesterday",
            "yesterday at half past 6",
            "03 03:30 03 06:31",
        ),
        (
            "the average for the last hour and a half",
            "the last hour and a half",
            "04 10:30 04 12:01",
        ),
        ("was the light on yesterday", "yesterday", "03 00:00 04 00:00"),
        ("was it at 20 yesterday on the 2nd floor", "yesterday", "03 00:00 04 00:00"),
        ("was it cold last night at 2", "last night at 2", "03 23:00 04 02:01"),
    ],
)
def test_a_question_gives_up_the_words_of_its_time_and_no_others(question, words, span):
    period = find_period(question, datetime(2026, 3, 4, 12))

    assert (period.words, f"{period.start:%d %H:%M} {period.end:%d %H:%M}") == (words, span)


def test_a_date_that_reads_two_ways_is_no_period():
    with pytest.raises(ValueError, match="month by its name"):
        find_period("on 3/2")


@pytest.mark.parametrize(
    ("reply", "grounded"),
    [
        ("About 1,235 at 3:05.", True),
        ("1234.6", True),
        ("minus 4", True),
        ("4 degrees", False),
        ("1234.9", False),
    ],
)
def test_rounding_is_allowed_and_a_lost_sign_is_not(reply, grounded):
    assert (
        is_grounded(reply, ['{"a": 1234.56, "b": -4.2, "time": "2026-01-07T15:05:00"}']) == grounded
    )
