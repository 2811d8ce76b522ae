"""What a time in words comes to. The clock is fixed."""

import time
from datetime import date, datetime, timedelta

import pytest

from hey_reachy.abilities.timers.changes import Unclear, moved, scheduled, without_days
from hey_reachy.abilities.timers.timer import Timer
from hey_reachy.words.moments import time_words, times_in

NOW = datetime(2026, 3, 4, 14, 10)  # a Wednesday


def timer_for(words, now=NOW, kind="reminder", **more):
    return scheduled(Timer(due=0, kind=kind, **more), time_words(words), now)


def outcome(words, now=NOW, **more):
    try:
        return time_words(words) and f"{timer_for(words, now, **more).at:%m-%d %H:%M}"
    except Unclear as question:
        return str(question)


def rings(timer, count):
    for _ in range(count):
        yield f"{timer.at:%m-%d %H:%M}"
        if not (later := timer.following(timer.at)):
            return
        [timer] = later


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("ten minutes", 600),
        ("90 sec", 90),
        ("half an hour", 1800),
        ("an hour and a half", 5400),
        ("two and a half minutes", 150),
        ("1 hour and 20 minutes", 4800),
        ("in a quarter of an hour", 900),
        ("1.5 hours", 5400),
        ("by five minutes", 300),
        ("another ten minutes", 600),
        ("ten more minutes", 600),
        ("for the next hour", 3600),
    ],
)
def test_lengths(words, seconds):
    timer = timer_for(words)

    assert (timer.seconds, timer.at) == (seconds, NOW + timedelta(seconds=seconds))


@pytest.mark.parametrize(
    ("words", "at"),
    [
        ("at 7", "03-04 19:00"),
        ("7:30 a.m.", "03-05 07:30"),
        ("at seven thirty", "03-04 19:30"),
        ("seven oh five", "03-04 19:05"),
        ("3.15pm", "03-04 15:15"),
        ("ten to six", "03-04 17:50"),
        ("tonight at 8:15 p.m.", "03-04 20:15"),
        ("quarter to six tomorrow morning", "03-05 05:45"),
        ("tomorrow at 3", "03-05 15:00"),
        ("at 2", "03-05 14:00"),
        ("at 14:05", "03-05 14:05"),
        ("noon", "03-05 12:00"),
        ("tomorrow at 12", "03-05 12:00"),
        ("midnight", "03-05 00:00"),
        ("tonight at 11", "03-04 23:00"),
        ("on Monday at 9", "03-09 09:00"),
        ("next Tuesday at 9", "03-10 09:00"),
        ("next Thursday at 9", "03-12 09:00"),
        ("Friday next week at 9", "03-13 09:00"),
        ("a week from Friday at 9", "03-13 09:00"),
        ("on the 5th at 9 am", "03-05 09:00"),
        ("Friday the 13th at 9", "03-13 09:00"),
        ("the 15th of next month at 9", "04-15 09:00"),
        ("April twenty at 9", "04-20 09:00"),
        ("in 2 days at 9 am", "03-06 09:00"),
        ("in two weeks at 9 am", "03-18 09:00"),
        ("2026-03-05T09:00", "03-05 09:00"),
        ("730", "03-04 19:30"),
        ("on Christmas Eve at 6 pm", "12-24 18:00"),
        ("Easter Sunday at 9", "04-05 09:00"),
        ("for 9 pm two days from now", "03-06 21:00"),
        ("until half six", "03-04 18:30"),
        ("for Christmas", None),
        ("recurring at 9 am", None),
        ("half past", "At what time?"),
        ("yesterday at 9 am", "That time has passed. When do you mean?"),
        ("in June at 9 am", "On which day?"),
        ("at 25:00", None),
        ("0 minutes", None),
        ("9999 days", None),
        ("today at 9 am", "That time has passed. When do you mean?"),
        ("this morning at 9", "That time has passed. When do you mean?"),
        ("tomorrow", "At what time tomorrow?"),
        ("tomorrow at 7", "In the morning, or in the evening?"),
        ("next month at 9 am", "On which day?"),
        ("February 30th at 9", "I can't find that day. When do you mean?"),
        ("every 5 seconds", "I can repeat it once a minute at most. How often do you mean?"),
    ],
)
def test_times_of_day(words, at):
    assert outcome(words) == at


@pytest.mark.parametrize(
    ("words", "at"),
    [
        ("at 7 tomorrow morning", "03-04 07:00"),
        ("tonight at 2", "03-04 02:00"),
        ("tonight at 8", "03-04 20:00"),
        ("on Wednesday at 9", "03-04 09:00"),
        ("next Wednesday at 9", "03-11 09:00"),
        ("on the third of May at 9", "05-03 09:00"),
        ("at 9 on the twenty second of May", "05-22 09:00"),
        ("May second at nine", "05-02 09:00"),
        ("on the twelfth at noon", "03-12 12:00"),
    ],
)
def test_days_as_they_are_meant_just_after_midnight(words, at):
    assert outcome(words, NOW.replace(hour=0, minute=30)) == at


def test_what_it_is_for_settles_the_day_and_its_half():
    assert outcome("tomorrow at 5", kind="alarm") == "03-05 05:00"
    assert outcome("tomorrow at 7", reminder="to start dinner") == "03-05 19:00"
    assert outcome("at 9", reminder="about Friday's show") == "03-06 09:00"
    assert outcome("at 9", reminder="about Saturday and the library") == "03-07 09:00"
    assert outcome("at 9", reminder="to pack for Friday") == "03-04 21:00"
    assert outcome("at 9", reminder="to go to the 2nd floor") == "03-04 21:00"


@pytest.mark.parametrize(
    ("words", "times"),
    [
        ("every day at 7", "03-05 07:00, 03-06 07:00, 03-07 07:00"),
        ("at 7 on weekdays", "03-05 07:00, 03-06 07:00, 03-09 07:00"),
        ("every Monday and Friday at 6:30", "03-06 06:30, 03-09 06:30, 03-13 06:30"),
        ("every other Monday at 8", "03-09 08:00, 03-23 08:00, 04-06 08:00"),
        ("every day except Friday at 8", "03-05 08:00, 03-07 08:00, 03-08 08:00"),
        ("every night at 10", "03-04 22:00, 03-05 22:00, 03-06 22:00"),
        ("at 7 on school days", "03-05 07:00, 03-06 07:00, 03-09 07:00"),
        ("school nights at 9", "03-04 21:00, 03-05 21:00, 03-08 21:00"),
        ("weekly for 9 am on Monday", "03-09 09:00, 03-16 09:00, 03-23 09:00"),
        ("biweekly on Fridays at 9 am", "03-06 09:00, 03-20 09:00, 04-03 09:00"),
        ("Friday - Monday at 9 am", "03-06 09:00, 03-07 09:00, 03-08 09:00"),
        ("every Monday for the next two weeks at 9 am", "03-09 09:00, 03-16 09:00"),
        ("the 9th of every month at 9 am for 2 months", "03-09 09:00, 04-09 09:00"),
        ("every 4 hours", "03-04 18:10, 03-04 22:10, 03-05 02:10"),
        ("every half hour until 3:30 pm", "03-04 14:40, 03-04 15:10"),
        ("on the 31st of every month at 9", "03-31 09:00, 04-30 09:00, 05-31 09:00"),
    ],
)
def test_repeats(words, times):
    assert ", ".join(rings(timer_for(words, kind="alarm"), 3)) == times


def test_a_daily_alarm_keeps_its_hour_when_summer_time_begins(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        first = timer_for("every day at 7 am", datetime(2026, 3, 27, 12), kind="alarm")
        [second] = first.following(first.at)
    time.tzset()

    assert second.due - first.due == 23 * 3600


def test_a_day_can_be_skipped_and_the_hour_moved():
    daily = timer_for("every day at 7", kind="alarm")

    [skipping] = without_days(daily, [date(2026, 3, 6)], NOW)

    assert list(rings(skipping, 2)) == ["03-05 07:00", "03-07 07:00"]
    assert list(rings(moved(skipping, time_words("6:30"), NOW), 2)) == [
        "03-05 06:30",
        "03-07 06:30",
    ]


@pytest.mark.parametrize(
    ("words", "at"),
    [
        ("8", "03-06 20:00"),
        ("Monday", "03-09 19:00"),
        ("8 am", "03-06 08:00"),
        ("quarter to", "03-06 18:45"),
    ],
)
def test_a_move_keeps_what_it_does_not_name(words, at):
    assert f"{moved(timer_for('Friday at 7 pm'), time_words(words), NOW).at:%m-%d %H:%M}" == at


def test_two_times_share_their_day():
    times = times_in("at 6 and 7 pm tomorrow")

    assert [outcome(str(each)) for each in times] == ["03-05 18:00", "03-05 19:00"]


@pytest.mark.parametrize(
    ("words", "times"),
    [
        ("for 6 am for 7 am tomorrow", ["tomorrow at 6 am", "tomorrow at 7 am"]),
        ("Monday, Tuesday at 9 am", ["monday at 9 am", "tuesday at 9 am"]),
        (
            "at 6 and 7 am daily for a week",
            ["daily at 6 am for a week", "daily at 7 am for a week"],
        ),
        ("9 am - 5 pm", []),
        ("from 12 pm to 8", []),
        ("from 6 to 7", []),
        ("10 minutes before", []),
        ("the last 5 minutes", []),
    ],
)
def test_a_list_of_times_is_read_whole_or_not_at_all(words, times):
    assert list(map(str, times_in(words))) == times


@pytest.mark.parametrize(
    ("first", "later", "at"),
    [
        ("7 am", "half past", "07:30"),
        ("7 am", "quarter past", "07:15"),
        ("7 am", "quarter to", "06:45"),
        ("7:30 am", "a quarter to", "07:45"),
    ],
)
def test_minutes_with_no_hour_take_the_one_that_was_said(first, later, at):
    assert not time_words(later).minutes_of_day()
    assert outcome(str(time_words(first).amended_by(time_words(later)))) == f"03-05 {at}"
