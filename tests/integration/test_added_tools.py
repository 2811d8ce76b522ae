"""Plans for tools that have only a name, a docstring and a signature."""

from typing import Literal

import pytest
from strands import tool

from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from hey_reachy.skills import skill
from hey_reachy.skills.plan import Ask, Converse, Say, Talk
from tests.support.planning import Planning, tools_in
from tests.support.product import test_models


@tool
def feed_cat(grams: int) -> str:
    """Feed the cat."""


@tool
def walk_treadmill() -> str:
    """Start the treadmill."""


@tool
def switch_fan(on: bool, speed: Literal["low", "high"] = "low") -> str:
    """Switch the ceiling fan on or off."""


@tool
def brew_tea(minutes: float = 3) -> str:
    """Brew a pot of tea."""


@tool
def add_to_list(item: str) -> str:
    """Add an item to the shopping list."""


@tool
def tank_level() -> str:
    """How full the rain water tank is."""


@skill(confirm=True)
@tool
def unlock_door(door: Literal["front", "back"]) -> str:
    """Unlock a door."""


@skill(sentences=["engage {warp}"], examples=["take us to the stars"])
@tool
def go(warp: int = 1) -> str:
    """Do the thing."""


@pytest.fixture(scope="module")
def planning(tmp_path_factory):
    folder = tmp_path_factory.mktemp("added")
    return Planning(folder, test_models() / ENCODER_NAME, tools_in(globals())).with_demo_tables()


@pytest.mark.parametrize(
    ("words", "calls"),
    [
        ("Give the cat 50 grams", [("feed_cat", {"grams": 50})]),
        ("She's hungry, could you give the cat twenty five grams?", [("feed_cat", {"grams": 25})]),
        ("Give the cat 50 grams, no, ten.", [("feed_cat", {"grams": 10})]),
        ("fan off please", [("switch_fan", {"on": False})]),
        ("Put the fan on high.", [("switch_fan", {"on": True, "speed": "high"})]),
        ("Brew the tea for ninety seconds.", [("brew_tea", {"minutes": 1.5})]),
        ("Is there much water left in the tank?", [("tank_level", {})]),
        ("Don't feed the cat, just start the treadmill.", [("walk_treadmill", {})]),
        ("Start the treadmill and nod twice.", [("walk_treadmill", {}), ("nod", {"times": 2})]),
        (
            "Turn off the fan and turn on the treadmill.",
            [("switch_fan", {"on": False}), ("walk_treadmill", {})],
        ),
        ("Engage nine.", [("go", {"warp": 9})]),
        ("Take us to the stars.", [("go", {})]),
        (
            "How long is left on the rice?",
            [("list_timers", {"which": "rice"})],
        ),
        ("Speak more softly from now on", [("volume_control", {"change": -20})]),
    ],
)
def test_a_request_reaches_its_tool_with_typed_values(planning, words, calls):
    assert planning.calls(words) == calls


UNMEANT = [
    "Don't start the treadmill.",
    "Please never start the treadmill when I'm out.",
    "Make sure you don't start the treadmill.",
    "Did anyone start the treadmill?",
    "Who started the treadmill?",
    "How can you start the treadmill?",
    "I started the treadmill this morning.",
    "I'll go upstairs and start the treadmill.",
    "My parents actually start the treadmill at six.",
    "My coach said, start the treadmill.",
    "Start the treadmill, she shouted.",
    "If I said start the treadmill, what would happen?",
    "Suppose we start the treadmill.",
    "Start the treadmill. No, wait, never mind.",
    "Never, ever, start the treadmill.",
    "Hypothetically, start the treadmill.",
    "start the treadmill just kidding",
]


@pytest.mark.parametrize("words", UNMEANT)
def test_a_ban_a_question_a_story_or_a_supposition_changes_nothing(planning, words):
    [for_a_large_model] = planning.plan(words, model_is_large=True).steps

    assert all(isinstance(step, Say | Talk) for step in planning.plan(words).steps)
    assert "walk_treadmill" in for_a_large_model.forbidden | for_a_large_model.doubtful


@pytest.mark.parametrize(
    "words",
    [
        "Start the treadmill tomorrow.",
        "Start the treadmill in ten minutes.",
        "When I get home, start the treadmill.",
        "Start the treadmill after dinner.",
        "Start the treadmill once I'm home.",
        "Yesterday I had to get up, start the treadmill, and run.",
        "Start the treadmill? Already done.",
        "Start the treadmill and the dog will bark.",
        "Start the treadmill, then what?",
        "For the sake of argument, start the treadmill.",
        "Stop the treadmill.",
        "Turn the treadmill off.",
        "Oil the treadmill.",
        "Treadmill",
        "Tell Sam to start the treadmill.",
        "Give the cat ten grams more.",
        "Brew the tea with two cups.",
        "Start the lawnmower.",
        "Lock the front door.",
    ],
)
def test_the_nearest_tool_is_not_run_for_something_else(planning, words):
    steps = planning.plan(words).steps

    assert all(isinstance(step, Say | Ask | Talk) or step.tool == "do_later" for step in steps)


def test_a_tool_is_found_by_its_meaning(planning):
    assert planning.calls("Is our cistern running low?") == [("tank_level", {})]


def test_a_general_question_on_a_tools_topic_is_left_to_the_model(planning):
    words = "Why do people collect rain water?"

    assert [type(step) for step in planning.plan(words).steps] == [Talk]


def test_a_missing_value_is_asked_for(planning):
    assert planning.plan("Feed the cat.").steps[0].question == "How many grams?"
    assert planning.calls("Feed the cat.", "Forty.") == [("feed_cat", {"grams": 40})]
    assert planning.calls("Feed the cat two kilos.") == [("feed_cat", {"grams": 2000})]
    assert planning.calls("Feed the cat two cups.") == []
    assert planning.calls("Feed the cat.", "Nod.") == [("nod", {})]
    assert planning.calls("Add something to the shopping list.", "Oat milk, please.") == [
        ("add_to_list", {"item": "Oat milk"})
    ]


def test_free_text_needs_no_model(planning):
    calls = planning.calls("Put rye bread on the shopping list.")

    assert calls == [("add_to_list", {"item": "rye bread"})]


def test_a_tool_that_must_be_confirmed_runs_only_after_a_yes(planning):
    def unlocked(*turns):
        planning.reply("Unlock the front door.", *turns)
        return [use.input["door"] for use in planning.uses if use.name == "unlock_door"]

    assert planning.reply("Unlock the front door.") == "Shall I unlock a door: door front?"
    assert unlocked("Yes, please.") == ["front"]
    assert unlocked("No, the other one.", "Yes.") == ["back"]
    for turns in (
        "No.",
        "No, the other one.",
        "Yes, no, wait.",
        "Nod./Yes.",
        "Yes./Do that again.",
    ):
        assert unlocked(*turns.split("/")) == []


def test_a_correction_amends_the_last_plan(planning):
    assert planning.calls("Give the cat 50 grams.", "I mean ten.") == [("feed_cat", {"grams": 10})]
    assert planning.calls("Give the cat 50 grams.", "No, thanks.") == []
    assert planning.calls("Give the cat 50 grams.", "And the weather?")[0][0] == "get_weather"


@pytest.mark.parametrize(
    "words",
    [
        "What is Leo allergic to?",
        "What is the price of bitcoin?",
    ],
)
def test_what_only_a_tool_could_know_is_not_left_to_the_model(planning, words):
    [for_a_large_model] = planning.plan(words, model_is_large=True).steps

    assert planning.plan(words).steps == (Say("Sorry, I don't know that."),)
    assert isinstance(for_a_large_model, Converse)
    assert for_a_large_model.unless_a_tool_ran


@pytest.mark.parametrize("words", ["What is the speed of light?", "What is the tallest mountain?"])
def test_a_thing_that_the_words_single_out_is_general_knowledge(planning, words):
    assert [type(step) for step in planning.plan(words).steps] == [Talk]


@pytest.mark.parametrize(
    "words",
    [
        "Tell me about the sea.",
        "How many people live there?",
        "How long do I boil an egg?",
        "Why do cats purr?",
    ],
)
def test_a_general_question_uses_no_tool_and_no_camera(planning, words):
    assert [type(step) for step in planning.plan(words).steps] == [Talk]
