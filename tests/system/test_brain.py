"""Reflexes, early ends, priming and history in the running product, with their defaults."""

import json
import math
import re
import signal
import time

import pytest

from tests.support.processes import wait_for
from tests.support.product import tools_of, wakes_of
from tests.support.recordings import record
from tests.support.scripted_model import Turn, calls, says


def dry_wakes(product, *requests, **settings):
    return wakes_of(
        product.command("ask", "--json", "--dry-run", typed="\n".join(requests), **settings)
    )


def test_reflexes_and_feelings_call_no_model(product, model):
    moves, time, feeling, stop, other = dry_wakes(
        product,
        "nod, look left, nod again",
        "What time is it?",
        "play emotion we lost",
        "Stop!",
        "don't nod",
    )

    assert (tools_of(moves), moves["reply"]) == (["nod", "move_head", "nod"], "Done.")
    assert re.fullmatch(r"It is \d\d?:\d\d [AP]M\.", time["reply"])
    assert (tools_of(feeling), feeling["reply"]) == (["play_emotion"], "")
    assert (stop["outcome"], stop["tools"]) == ("answered", [])
    assert (other["tools"], other["model_calls"], len(model.chats)) == ([], 1, 1)


def test_a_turn_ends_once_the_whole_request_is_covered(product, model):
    nod, left = calls("nod"), calls("move_head", yaw=30)
    model.script(nod, left, nod, left, says("Hello there."), *[calls("list_iot_tables")] * 3)

    series, with_words, in_circles = dry_wakes(
        product, "nod, look left, nod again", "look left and say hello", "anything new?", REFLEXES=0
    )

    assert (tools_of(series), series["model_calls"]) == (["nod", "move_head", "nod"], 3)
    assert (with_words["reply"], with_words["model_calls"]) == ("Hello there.", 2)
    assert (tools_of(in_circles), in_circles["outcome"]) == (["list_iot_tables"], "failed")


def test_a_move_alone_does_not_cover_a_question(product, model):
    model.script(calls("move_head", yaw=-30), calls("look_and_describe"))

    [wake] = dry_wakes(product, "Look right and tell me what's there", REFLEXES=0)

    assert tools_of(wake) == ["move_head", "look_and_describe"]


def test_a_model_that_repeats_a_move_is_stopped(product, model):
    model.script(Turn(calls=(("nod", {"times": 2}),) * 6))

    [wake] = dry_wakes(product, "nod twice", REFLEXES=0)

    assert (tools_of(wake), wake["outcome"], wake["model_calls"]) == (["nod"], "answered", 1)


def test_a_constrained_model_gets_a_narrow_schema_and_no_tools(product, model):
    model.script(says('{"tool": "nod"}'), says('{"tool": "fly"}'), says("It is blue. I think so."))

    nod, odd, talk = dry_wakes(
        product,
        "nod three times",
        "shake your head",
        "Why is the sky blue?",
        REFLEXES=0,
        TOOL_CALLING="constrained",
    )

    assert [(use["name"], use["input"]) for use in nod["tools"]] == [("nod", {"times": 3})]
    assert model.chats[0]["format"]["properties"]["tool"]["enum"] == ["nod"]
    assert not model.chats[0].get("tools")
    assert (odd["outcome"], odd["tools"]) == ("failed", [])
    assert talk["reply"] == "It is blue."
    assert model.primings[0]["messages"][:-1] == model.chats[2]["messages"][:-1]


@pytest.mark.parametrize("is_loaded", [True, False])
def test_the_prefix_is_primed_at_the_start_and_at_the_wake_phrase_once_evicted(
    product, model, tmp_path, is_loaded
):
    model.is_loaded = is_loaded
    recording = record(tmp_path / "ask.wav", "Hey Reechy.", 0.8, "Why is the sky blue?")

    done = product.command("run", "--audio", recording, OLLAMA_KEEP_ALIVE=-1)

    [chat] = model.chats
    assert len(model.primings) == (1 if is_loaded else 2)
    for priming in model.primings:
        assert (priming["messages"][0], priming["tools"]) == (chat["messages"][0], chat["tools"])
        assert priming["options"]["num_ctx"] == chat["options"]["num_ctx"]
    assert chat["keep_alive"] == -1
    assert "It is now" in chat["messages"][-1]["content"]
    assert "OLLAMA_CONTEXT_TOKENS" not in done.stderr


def test_a_context_that_is_too_small_is_named(product):
    assert (
        "Raise OLLAMA_CONTEXT_TOKENS"
        in product.command("ask", "--dry-run", "nod", OLLAMA_CONTEXT_TOKENS=2048).stderr
    )


def test_the_antennas_move_while_the_model_works_and_then_rest(product, model, simulator):
    def swing():
        """In degrees, over two sways. Breathing alone gives at most 8."""
        until, angles = time.monotonic() + 2.5, []
        while time.monotonic() < until:
            angles.append(math.degrees(simulator.state()["left"]))
        return max(angles) - min(angles)

    running = product.start()
    running.ask("look straight ahead")
    model.script(says("Well", ending="stall"))

    running.type("Why is the sky blue?")
    wait_for(lambda: swing() > 14)
    model.closing.set()
    running.next_wake()

    wait_for(lambda: swing() < 9)


def test_history_outlives_a_kill_and_holds_no_failed_turn(product, model, tmp_path):
    running = product.start()
    running.ask("nod once")
    model.script(says("Broken", status=500), calls("spin_body", degrees=20, duration=10))
    assert running.ask("Why is the sky blue?")["outcome"] == "failed"
    running.type("you decide")
    wait_for(lambda: len(model.chats) == 2)
    running.process.send_signal(signal.SIGKILL)

    running = product.start()
    again = running.ask("do that again")
    running.ask("Who are you?")

    assert [(use["name"], use["input"]) for use in again["tools"]] == [("nod", {"times": 1})]
    asked = [each["content"] for each in model.chats[-1]["messages"] if each["role"] == "user"]
    assert asked[:-1] == ["nod once", "do that again"]
    assert json.loads((tmp_path / "data/sessions/reachy_mini.json").read_text())["version"] == 1


def test_markup_that_is_split_in_mid_token_is_never_said_and_the_clock_follows_the_prefix(
    product, model
):
    model.script(
        says("*", "*It is", "** -", 0.3, "4.", 0.3, "5 °", "C by pump", "_3 [[", "x]] 😀.")
    )

    [wake] = dry_wakes(product, "Tell me something.")

    assert wake["reply"] == "It is -4.5 °C by pump 3 x."
    system, *_, request = (message["content"] for message in model.chats[0]["messages"])
    assert (re.search(r"\d:\d\d", system), "It is now" in request) == (None, True)
