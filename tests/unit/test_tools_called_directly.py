"""What the answers, the stopwatch and `read_list` say for given arguments."""

import time
from datetime import datetime
from types import SimpleNamespace

import pytest

from hey_reachy.abilities.answers import times
from hey_reachy.abilities.answers.measures import quantity_in
from hey_reachy.abilities.answers.times import place_in
from hey_reachy.abilities.timers.stopwatch import Stopwatch
from tests.support.planning import Planning

UNREADABLE = "Sorry, I can't read all of that sum."


@pytest.fixture(scope="module")
def say(tmp_path_factory):
    tools = Planning(tmp_path_factory.mktemp("tools")).skills
    return lambda tool, *given, **named: tools[tool].tool(*given, **named)["typed"].text


@pytest.fixture
def _friday_in_london(monkeypatch):
    class Fixed(datetime):
        @classmethod
        def now(cls):
            return datetime(2027, 1, 1, 17, 50, 20)

    with monkeypatch.context() as patched:
        patched.setattr(times, "datetime", Fixed)
        patched.setenv("TZ", "GMT0BST,M3.5.0/1,M10.5.0")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("the product of twenty and five", "100"),
        ("product of a half and 6", "3"),
        ("the sum of 2 and a half and 4", "6.5"),
        ("the difference between 3 and 10", "7"),
        ("difference of -3 and 10", "13"),
        ("the quotient of 20 and 4", "5"),
        ("17 mod 5", "2"),
        ("how many times does 4 go into 20", "5"),
        ("4 into 20", "5"),
        ("7 eights", "56"),
        ("twenty five sixes", "150"),
        ("seven lots of eight", "56"),
        ("half of 90", "45"),
        ("twice 21", "42"),
        ("12 divided by twice 3", "2"),
        ("triple 7", "21"),
        ("the cube root of 27", "3"),
        ("cube root of minus 8", "-2"),
        ("17 and 26", "43"),
        ("6 multiplied with 7", "42"),
        ("6 by 7", "42"),
        ("split 84 pounds between 4 people", "21"),
        ("£84 split 4 ways", "21"),
        ("15 percent tip on 60 dollars", "9"),
        ("3/4 as a decimal", "0.75"),
        ("20% as a decimal", "0.2"),
        ("3/4 as a percentage", "75 percent"),
        ("half of 1/2 as a percentage", "25 percent"),
        ("what percent of 80 is 20", "25 percent"),
        ("20 out of 80 as a percentage", "25 percent"),
        ("a half plus a third", "five sixths, or about 0.83"),
        ("3/4 + 3/4", "one and one half, or 1.5"),
        ("1/4 - 1/2", "minus one quarter, or -0.25"),
        ("a half plus a half", "1"),
        ("0.375 as a fraction", "three eighths, or 0.375"),
    ],
)
def test_sums(say, expression, value):
    assert say("calculate", expression) == f"That's {value}."


@pytest.mark.parametrize(
    "expression",
    [
        "the remainder of 17 divided by 5",
        "remainder when 17 is divided by 5",
        "17 divided by 5 remainder",
        "the remainder of 17/5",
    ],
)
def test_remainders(say, expression):
    assert say("calculate", expression) == "The remainder is 2."


@pytest.mark.parametrize(
    "expression",
    [
        *("$5 plus £3", "5 pounds plus 50 pence", "2 dollars and 50 cents", "5 pounds 50 times 2"),
        *(
            "7 8",
            "100 over 7 eights",
            "3 apples and 4",
            "3 APART 4",
            "product of 2 and 3 plus 1",
            "",
        ),
    ],
)
def test_nothing_is_dropped_from_a_sum(say, expression):
    assert say("calculate", expression) == UNREADABLE


@pytest.mark.parametrize(
    ("words", "quantity"),
    [
        ("three tablespoons", (3, "tablespoons")),
        ("an ounce", (1, "ounce")),
        ("half a cup", (0.5, "cup")),
        ("a cup and a half", (1.5, "cup")),
        ("cup", (1, "cup")),
        ("5 foot 10", (70, "inches")),
        ("5ft10", (70, "inches")),
        ("11 stone 4 pounds", (158, "pounds")),
        ("180 c", (180, "c")),
        ("-5°C", (-5, "degrees c")),
        ("0 degrees", (0, "degrees")),
        ("5k", (5, "k")),
        ("60 miles an hour", (60, "miles an hour")),
        *((each, None) for each in ("", "5", "5 foot 10 grams", "2 cups 3", "5 or 6 cups")),
    ],
)
def test_quantities(words, quantity):
    assert quantity_in(words) == quantity


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (("mils", "litres", 500), "500 millilitres is 0.5 litres."),
        (("mils", "cm", 50), "50 millimetres is 5 centimetres."),
        (("k", "miles", 5), "5 kilometres is about 3.11 miles."),
        (("degrees", "celsius", 212), "212 degrees Fahrenheit is 100 degrees Celsius."),
        (("degrees", "f", 100), "100 degrees Celsius is 212 degrees Fahrenheit."),
        (("c", "", 100), "100 degrees Celsius is 212 degrees Fahrenheit."),
        (("ounces", "cups", 16), "16 US fluid ounces is 2 US cups."),
        (("months", "years", 18), "18 months is 1.5 years."),
        (("degrees", "miles"), "I can't convert degrees to miles."),
    ],
)
def test_spoken_units(say, given, said):
    assert say("convert_units", *given) == said


@pytest.mark.parametrize(
    ("words", "zone"),
    [
        ("eastern standard time", "America/New_York"),
        ("the Pacific time zone", "America/Los_Angeles"),
        ("GMT", "UTC"),
        ("Paris France", "Europe/Paris"),
        ("Paris, Texas", "America/Chicago"),
        ("El Paso, Texas", "America/Denver"),
        ("Atlanta Georgia", "America/New_York"),
        ("Spokane, Washington", "America/Los_Angeles"),
        ("Perth Australia", "Australia/Perth"),
        ("New Mexico", "America/Denver"),
        ("in the Netherlands", "Europe/Amsterdam"),
        ("my time", ""),
        *((each, None) for each in ("Narnia", "South America", "London and Tokyo")),
    ],
)
def test_places(words, zone):
    assert getattr(place_in(words), "zone", None) == zone


@pytest.mark.usefixtures("_friday_in_london")
@pytest.mark.parametrize(
    ("given", "said"),
    [
        (("Peru", "", "", True), "Peru is 5 hours behind you."),
        (("here", "India", "", True), "India is 5 hours and 30 minutes ahead of you."),
        (("the uk", "Tokyo", "", True), "The UK is 9 hours behind Tokyo."),
        (("GMT", "here", "", True), "GMT has the same time as you."),
        (("Peru", "", "at 3"), "3:00 PM here is 10:00 AM in Peru."),
        (
            ("here", "eastern", "9 pm"),
            "9:00 PM on Friday in Eastern Time is 2:00 AM on Saturday here.",
        ),
        (("Peru", "", "teatime"), "I don't know that time of day."),
        (("here",), "It is 5:50 PM."),
        (("Peru", "Narnia"), "I don't know the time there."),
    ],
)
def test_the_time_in_two_places(say, given, said):
    assert say("time_in", *given) == said


def test_a_country_with_several_zones(say):
    assert say("time_in", "Canada").startswith(
        "There are several time zones in Canada, so I'll take the capital's. In Ottawa it is "
    )


@pytest.mark.usefixtures("_friday_in_london")
@pytest.mark.parametrize(
    ("day", "given", "said"),
    [
        ("", {}, "It is Friday, January 1, 2027."),
        ("", {"asks": "clock"}, "It is 5:50 PM."),
        ("Friday", {"is_it": True}, "Yes, it is Friday, January 1."),
        ("the first of January", {"is_it": True}, "Yes, it is Friday, January 1."),
        ("Tuesday", {"is_it": True}, "No, it is Friday, January 1."),
        ("my birthday", {"is_it": True}, "I don't know that date."),
        ("until eight", {"asks": "until"}, "That is in 2 hours and 10 minutes, at 8:00 PM."),
        ("till half six", {"asks": "until"}, "That is in 40 minutes, at 6:30 PM."),
        ("to ten to six", {"asks": "until"}, "That is in 12 hours, at 5:50 AM."),
        ("since noon", {"asks": "until"}, "That was 5 hours and 50 minutes ago, at 12:00 PM."),
        ("until January 5", {"asks": "until"}, "That is Tuesday, January 5, 2027, in 4 days."),
        ("since Christmas", {}, "That was Friday, December 25, 2026, 7 days ago."),
        ("to bedtime", {"asks": "until"}, "I don't know that date."),
    ],
)
def test_days_and_hours(say, day, given, said):
    assert say("find_day", day, **given) == said


def test_the_stopwatch_outlasts_a_restart_and_a_clock_that_is_set(tmp_path):
    def press(action, steady, wall=0, era="first boot"):
        clock = SimpleNamespace(wall=lambda: wall, steady=lambda: steady, era=era)
        return Stopwatch(tmp_path, clock).stopwatch(action)["typed"].text

    assert press("stop", 0) == "The stopwatch hasn't been started."
    assert press("start", 10) == "I've started the stopwatch."
    assert press("start", 15, wall=9000) == "The stopwatch is running, at 5 seconds."
    assert press("pause", 75) == "The stopwatch is paused at 1 minute and 5 seconds."
    assert press("resume", 500, wall=100) == "The stopwatch is running, at 1 minute and 5 seconds."
    assert press("stop", 3, wall=155, era="next boot") == "The stopwatch stopped at 2 minutes."
    assert press("tell", 900) == "The stopwatch stopped at 2 minutes."
    assert press("start", 900) == press("restart", 950) == "I've started the stopwatch."
    assert press("tell", 950) == "The stopwatch is running, at 0 seconds."


def test_a_dry_run_stores_no_stopwatch(say, tmp_path):
    clock = SimpleNamespace(wall=int, steady=int, era="")
    Stopwatch(tmp_path, clock, dry_run=True).stopwatch("start")

    assert not any(tmp_path.iterdir())
    assert say("stopwatch", "start") == "I've started the stopwatch."


def test_which_lists_there_are_and_what_is_on_them(say):
    assert say("read_list", only_names=True) == "Your lists are empty."
    say("add_to_list", "milk, eggs, tea")
    say("add_to_list", "pegs", "camping")
    say("tick_off_list", "tea")

    assert say("read_list", only_names=True) == "I have your shopping list and your camping list."
    assert say("read_list", item="milk") == "Yes, milk is on your shopping list."
    assert say("read_list", "shopping", "pegs") == "No, pegs are not on your shopping list."
    assert say("read_list", item="tea") == "No, tea is not on your lists."
    assert say("read_list", item="eggs and jam") == (
        "Partly: eggs are on your shopping list and jam is not on your lists."
    )
