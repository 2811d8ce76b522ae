"""Who may do what. tests/home has the gate on a real Home Assistant."""

import json
import threading

import pytest
from strands import tool

from hey_reachy.core.threads import in_background
from hey_reachy.devices.body.mover import Pushes
from hey_reachy.pipeline.toolbox.gate import Asker, Choices
from hey_reachy.skills import skill
from hey_reachy.skills.deed import Guard, Thing
from tests.support.planning import Planning
from tests.support.processes import wait_for

OWNER, PUSH, VOICE, GUEST = Asker
REFUSED = "Sorry, I only do that when I'm asked in person."


@tool
def get_taxi() -> str:
    """Get a taxi to the house."""
    return "A taxi is coming."


@skill(effect="reads", is_open_to_guests=True, sentences=["bin day"])
@tool
def bin_day() -> str:
    """Tell the day on which the bins go out."""
    return "Tuesday."


@skill(confirm="by hand", sentences=["open the shed"])
@tool
def open_shed() -> str:
    """Open the shed."""
    return "The shed is open."


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Planning(tmp_path_factory.mktemp("gate"), tools=[get_taxi, bin_day, open_shed])


@pytest.fixture
def planning(shared):
    (shared.folder / "permissions.v1.json").unlink(missing_ok=True)
    return shared


def test_a_guess_lets_an_order_run_a_tool_and_a_question_only_after_one_yes(planning):
    question = "Is there a taxi to the house?"

    assert planning.reply("Get a taxi to the house") == "A taxi is coming."
    assert planning.reply(question).startswith("Shall I get a taxi to the house, now and whenever")
    assert planning.reply(question, "No", question).startswith("Shall I")
    assert planning.reply(question, "Yes") == planning.reply(question) == "A taxi is coming."


@pytest.mark.parametrize(
    ("answerer", "reply"), [(OWNER, "The shed is open."), (VOICE, "A spoken yes is not enough")]
)
def test_a_yes_by_hand_cannot_be_spoken(planning, answerer, reply):
    assert planning.reply("open the shed", by=VOICE).endswith("push one of my antennas.")
    assert planning.reply((VOICE, "open the shed"), (answerer, "yes")).startswith(reply)


def test_always_does_not_lift_a_question_that_a_tool_demands(planning):
    assert planning.reply("open the shed", "always").endswith(
        "I'll still ask about that each time."
    )
    assert planning.reply("open the shed") == "Shall I open the shed?"


@pytest.mark.parametrize(
    "words",
    [
        "cancel all alarms",
        "set a timer",
        "set a timer for 5 minutes",
        "how long is left?",
        "add milk to the list",
        "read my lists",
        "remember that the code is 1234",
        "what do you remember?",
        "undo that",
        "volume 0",
        "switch to lab partner",
        "get a taxi to the house",
        "open the shed",
    ],
)
def test_what_a_guest_is_refused(planning, words):
    assert planning.reply(words, by=GUEST) == REFUSED
    assert planning.reply((GUEST, words), (VOICE, "yes")) == "Talk"
    assert not planning.uses


@pytest.mark.parametrize(("words", "reply"), [("bin day", "Tuesday."), ("2 + 2", "That's 4.")])
def test_what_a_guest_may_ask(planning, words, reply):
    assert planning.reply(words, by=GUEST) == reply


def test_a_choice_lapses_when_the_thing_turns_out_to_do_more(tmp_path):
    Choices(tmp_path).choose(relay := Thing("switch.a", "Relay", Guard.YES), Guard.NOTHING)

    assert Choices(tmp_path).guard_of(relay) == Guard.NOTHING
    assert Choices(tmp_path).guard_of(Thing("switch.a", "Gate", Guard.HAND)) == Guard.HAND
    assert json.loads((tmp_path / "permissions.v1.json").read_text())["version"] == 1


@pytest.mark.parametrize(
    ("touches", "is_ringing", "outcome"),
    [([0, 1], False, "pushed"), ([1, 1, 1], False, "none"), ([0, 1], True, "contested")],
)
def test_a_push_must_be_fresh_and_for_nothing_else(touches, is_ringing, outcome):
    over = threading.Event()
    pushes = Pushes(lambda: bool(touches.pop(0) if touches else over.set()), lambda: is_ringing)

    assert pushes.wait(over) == outcome


def test_one_push_never_answers_two_questions():
    looks = []
    pushes = Pushes(lambda: looks.append(1), bool)
    first = in_background(pushes.wait, threading.Event())
    wait_for(lambda: looks)

    assert (pushes.wait(threading.Event()), first.result(10)) == ("contested", "contested")
