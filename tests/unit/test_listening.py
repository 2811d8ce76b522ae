from contextlib import contextmanager
from types import SimpleNamespace
from typing import Literal

import numpy as np
import pytest
from strands import tool

from hey_reachy.devices.ears.end_of_speech import SpeechTracker, pause_needed
from hey_reachy.devices.ears.microphone import Microphone
from hey_reachy.devices.ears.mute import MuteSwitch
from hey_reachy.devices.robot.sound_cards import SoundDevice
from hey_reachy.pipeline.understanding.routing import Router, plan_for
from hey_reachy.pipeline.understanding.situation import OpenQuestion
from hey_reachy.skills import skill
from hey_reachy.skills.plan import Call
from hey_reachy.wiring.openings import Feelings
from tests.support.planning import Planning, reader


def test_a_click_is_not_speech_and_a_far_voice_does_not_prolong_it():
    tracker = SpeechTracker()
    for frames, probability, power in [(1, 0.9, 1), (9, 0, 0), (20, 0.9, 1), (70, 0.9, 0.001)]:
        for _ in range(frames):
            tracker.feed(0.05, probability, power)

    assert tracker.began == pytest.approx(0.5)
    assert 1.5 <= tracker.ended < 2


@pytest.mark.parametrize(
    "words", ["Add milk and", "What is the.", "Look, um...", "Tell me about", "Put it on my"]
)
def test_an_unfinished_sentence_earns_a_longer_pause(words):
    assert pause_needed(reader().wholeness(words), 0.6) == pytest.approx(1.8)


@pytest.mark.parametrize(
    "words", ["What can you do?", "No.", "Stop.", "What are you looking at?", "Lights cinema."]
)
def test_a_finished_sentence_gets_at_most_the_usual_pause(words):
    assert 0.44 < pause_needed(reader().wholeness(words), 0.6) <= 0.6


def test_a_change_that_often_goes_on_gets_nearly_all_of_the_pause():
    assert pause_needed(reader().wholeness("Turn off the lights"), 0.6) > 0.56


@pytest.mark.parametrize("words", ["", "?", "\ud800", "word " * 5000])
def test_any_text_has_odds_of_being_whole(words):
    assert 0 <= reader().wholeness(words) <= 1


@pytest.mark.parametrize(("name", "level"), [("Reachy Mini Audio: USB", 0.5), ("A webcam", 0.1)])
def test_only_the_beam_of_the_robots_array_is_heard(tmp_path, name, level):
    device, stereo = SoundDevice(0, name, 16_000, 2), np.tile(np.float32([0.5, -0.3]), (4000, 1))

    @contextmanager
    def stream(_direction, _wanted, capture, _seconds):
        yield device, SimpleNamespace(start=lambda: capture(stereo))

    cards = SimpleNamespace(find=lambda *_: device, stream=stream, wants_fresh_list=False)

    block = next(Microphone(cards, None, MuteSwitch(tmp_path)).blocks())

    assert np.median(block) == pytest.approx(level, abs=0.01)


@skill(examples=["brew a flat white"])
@tool
def make_tea(kind: Literal["green", "black"], milk: Literal["oat milk", "soy milk"] = "") -> str:
    """Make a cup of tea."""
    return f"Here is {kind} tea."


@pytest.fixture(scope="module")
def planning(tmp_path_factory):
    return Planning(tmp_path_factory.mktemp("doubts"), tools=[make_tea])


def steps_for(planning, text, **rivals):
    router = Router("play emotion", Feelings(), lambda: planning.planner)
    _, task = router.heard(text, list(rivals.items()))
    return plan_for(task, planning.situation, planning.planner).steps


def test_sense_decides_between_hearings_that_fit_the_sound_alike(planning):
    router = Router("play emotion", Feelings(), lambda: planning.planner)

    assert router.heard("shake your bread", [("shake your head", -1)])[0] == "shake your head"
    assert router.heard("who is the queen", [("shake your head", -2.5)])[0] == "who is the queen"


@pytest.mark.parametrize(
    ("text", "rival", "question"),
    [
        (
            "make a green tea with oat milk",
            "make a green tea with soy milk",
            "Which milk: oat milk or soy milk?",
        ),
        (
            "set a timer for 15 minutes",
            "set a timer for 50 minutes",
            "Which one: 15 minutes or 50 minutes?",
        ),
        (
            "add eggs to the list",
            "don't add eggs to the list",
            "Shall I add eggs to your shopping list?",
        ),
    ],
)
def test_a_change_that_may_have_been_another_is_asked_about(planning, text, rival, question):
    [ask] = steps_for(planning, text, **{rival: -0.5})
    [call] = steps_for(planning, text, **{rival: -2.9})

    assert ask.question == question
    assert call in (ask.call, *(each.call for each in ask.options))


def test_the_answer_picks_the_value_and_keeps_the_others(planning):
    heard = "make a green tea with oat milk"
    [ask] = steps_for(planning, heard, **{"make a green tea with soy milk": -0.5})

    plan = planning.plan("the soy milk", question=OpenQuestion(heard, ask, 0))

    assert plan.steps == (Call("make_tea", {"kind": "green", "milk": "soy milk"}),)


@pytest.mark.parametrize(
    ("text", "rival"),
    [("add pears to the list", "add pairs to the list"), ("look left", "look right")],
)
def test_no_question_is_asked_on_a_spelling_or_a_move(planning, text, rival):
    assert [type(each) for each in steps_for(planning, text, **{rival: -0.1})] == [Call]


def test_the_recogniser_expects_an_added_tools_choices_and_examples(planning):
    assert {"green", "soy milk", "flat", "white"} <= {*planning.toolbox.names()}
