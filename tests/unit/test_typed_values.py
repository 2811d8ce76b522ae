"""A plan holds moments and quantities, and the deed is done from them."""

import time
from dataclasses import replace
from datetime import date, datetime, timedelta
from unittest.mock import patch

import pytest

from hey_reachy.abilities.home.services import Value
from hey_reachy.skills.plan import Call, Plan
from tests.support.planning import Planning


@pytest.fixture
def planning(tmp_path):
    return Planning(tmp_path)


def carried_out(planning, call):
    with patch.object(type(planning.planner), "plan", return_value=Plan("given", (call,))):
        return planning.reply("anything")


def test_a_plan_holds_the_moment(planning):
    [call] = planning.plan("Set an alarm for 7:15 am in three days").steps

    day = date.today() + timedelta(days=3)
    assert call.values.timers[0].at == datetime.fromisoformat(f"{day} 07:15")


def test_a_plan_holds_the_quantity_with_its_units(planning):
    [call] = planning.plan("What is 5 miles in kilometres?").steps

    assert str(call.values) == "5 mile in kilometer"


def test_the_words_are_not_read_again(planning):
    [call] = planning.plan("Set a timer for ten minutes").steps

    carried_out(planning, replace(call, arguments={"when": "no time at all"}))

    assert [each.seconds for each in planning.timers.all()] == [600]


def test_a_length_counts_from_the_deed(planning):
    [call] = planning.plan("Set a timer for ten minutes").steps
    call.values.timers[0].due -= 300  # as if the plan had waited

    carried_out(planning, call)

    assert planning.timers.all()[0].due == pytest.approx(time.time() + 600, abs=60)


@pytest.mark.parametrize("arguments", [{"when": 5}, {"when": "soonish"}, {}])
def test_words_that_are_no_values_fail_as_that_call(planning, arguments):
    carried_out(planning, Call("set_timer", arguments))

    assert [(each.name, each.ok) for each in planning.uses] == [("set_timer", False)]
    assert not planning.timers.all()


def test_a_share_is_a_level():
    assert Value.of("3 quarters") == Value(75, "percent")


def test_that_day_is_the_one_just_told(planning):
    asked = ("How many days until the third of May?", "What day of the week is that?")

    assert "May 3" in planning.reply(*asked)


def test_a_corrected_amount_keeps_its_item(planning):
    planning.reply("Add two pounds of ground beef to the list", "Make that three pounds")

    assert [each.text for each in planning.lists.items("shopping")] == [
        "three pounds of ground beef"
    ]


def test_a_weekday_whose_ring_is_over_is_next_weeks(planning):
    today = f"{date.today():%A}"

    said = planning.reply("Set an alarm for 12 am every day", f"Skip my alarm on {today}")

    assert said.startswith("I'll skip")


def test_an_equation_is_no_sum(planning):
    assert planning.skills["calculate"].tool("3 x plus 7")["typed"].text.startswith("Sorry")


def test_a_timer_is_not_named_for_a_verb(planning):
    planning.reply("lasagna's going in give it fifty minutes")

    assert [each.label for each in planning.timers.all()] == ["lasagna"]
