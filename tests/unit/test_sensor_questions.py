import time
from datetime import UTC, datetime, timedelta

import pytest

from hey_reachy.features.brain.honesty import is_grounded
from hey_reachy.language.periods import find_period


@pytest.fixture
def in_berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Europe/Berlin")
        time.tzset()
        yield
    time.tzset()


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
        ("between 2 pm and 5 pm yesterday", "03-28 13:00", 3),
    ],
)
def test_periods_on_the_day_that_the_clocks_go_forward(in_berlin, words, start, hours):
    period = find_period(words, datetime(2026, 3, 29, 12))

    assert f"{period.start.astimezone(UTC):%m-%d %H:%M}" == start
    assert (period.end - period.start) // timedelta(hours=1) == hours
    assert find_period(period.words, datetime(2026, 3, 29, 12)) == period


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
