"""Orders that wait, routines and messages."""

from datetime import datetime
from unittest.mock import ANY

import pytest
from strands import tool

from hey_reachy.pipeline.toolbox.gate import Asker
from hey_reachy.skills import skill
from hey_reachy.skills.plan import Consent


@pytest.fixture
def fed():
    return []


@pytest.fixture
def robot(robot_with, fed):
    @skill(confirm=True)
    @tool
    def feed_cat() -> str:
        """Feed the cat."""
        fed.append(True)
        return "The cat is fed."

    return robot_with(tools=[feed_cat], weather_town="Leeds")


def test_an_order_waits_and_is_corrected_listed_and_cancelled_as_a_timer(robot):
    robot.reply("set an alarm for 7 am", "nod in ten minutes", "no, in twenty minutes")

    assert [(e.kind, e.seconds) for e in robot.timers.as_set()] == [
        ("alarm", None),
        ("reminder", 1200),
    ]
    assert "order to nod" in robot.reply("what timers do I have")
    assert robot.reply("cancel the nod timer") == "I've cancelled your order to nod."


def test_an_order_for_a_day_asks_for_the_hour(robot):
    replies = list(robot.replies(["add milk to the list on Friday", "at 9 am"]))

    assert replies[0].startswith("You want me to add milk to your shopping list. At what time")
    assert replies[1].startswith("I'll add milk to your shopping list at 9:00 AM")
    assert "milk" not in robot.reply("read my shopping list")


def test_an_order_follows_the_sun(robot):
    assert "every day at sunset, next" in robot.reply("add milk to the list every day at sunset")

    repeat = robot.timers.all()[0].repeat
    year = datetime.now().year + 1
    june, december = (repeat.after(datetime(year, month, 21)) % 86400 / 3600 for month in (6, 12))
    assert (june, december) == pytest.approx((20.7, 15.8), abs=0.1)  # in UTC


def test_the_gate_asks_before_an_order_is_stored(robot, fed):
    assert robot.reply("feed the cat at 6 pm").startswith("Shall I feed the cat at 6 pm")
    assert "in person" in robot.reply("nod in ten minutes", by=Asker.GUEST)
    assert robot.timers.all() == []

    robot.reply("feed the cat at 6 pm", "yes")

    assert [call.consent for call in robot.timers.all()[0].calls] == [Consent(("tool:feed_cat",))]
    assert fed == []


@pytest.mark.parametrize(
    "words",
    [
        "When I say good night, nod and feed the cat",
        "whenever i say good night nod and feed the cat",
    ],
)
def test_a_routine_is_said_back_and_runs_only_for_its_phrase(robot, fed, words):
    assert robot.reply(words) == 'Shall I nod and feed the cat whenever you say "good night"?'
    assert robot.calls("good night") == []

    robot.reply(words, "yes")
    robot.reply("I had a good night")
    robot.reply("good night", by=Asker.GUEST)
    assert fed == []
    robot.reply("Goodnight!")
    assert ([use.name for use in robot.uses], fed) == (["nod", "feed_cat"], [True])

    robot.reply(words, "yes", "undo")
    assert robot.calls("run my good night routine") == robot.calls("good night") != []


def test_a_routine_with_a_step_that_it_cannot_do_is_not_saved(robot):
    assert robot.reply("when I say hello, nod and order a pizza").startswith(
        "I cannot make a routine"
    )
    assert not (robot.folder / "routines.v1.json").exists()


def test_a_message_waits_for_its_person(robot_with):
    robot_with().reply("Tell Sam that the dog has been fed")
    robot = robot_with()

    assert robot.reply("good morning").endswith("I have a message for Sam.")
    assert robot.reply("any messages for Mia") == "I have no messages for Mia."
    assert "in person" in robot.reply("any messages for Sam", by=Asker.GUEST)
    assert robot.reply("any messages?", "Sam").endswith(": the dog has been fed.")
    assert "message" not in robot.reply("good morning")
    assert robot.reply("text lucy that im on my way").endswith("im on my way.")


@pytest.mark.parametrize(
    "words",
    [
        "Forget what I said about giving the greenhouse ten minutes.",
        "How many songs did I skip this morning?",
    ],
)
def test_a_time_that_is_only_spoken_of_stores_no_order(robot, words):
    assert robot.calls(words) in ([], [("forget", {"query": ANY})])


def test_routines_are_told_and_deleted_by_voice(robot_with):
    robot = robot_with()
    robot.reply("When I say pancakes, set a timer for two minutes", "yes")

    assert robot.reply("What routines do I have?") == "Your routines are pancakes."
    assert "timer" in robot.reply("What does my pancakes routine do?")
    assert "no routine" in robot.reply("Delete my waffles routine")
    assert "deleted" in robot.reply("Delete my pancakes routine")
    assert robot.reply("List my routines") == "You have no routines."
    robot.reply("undo that")
    assert "pancakes" in robot.reply("List my routines")
