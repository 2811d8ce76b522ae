"""What is said, seen and remembered in the room stays off a broker that is not trusted."""

import json
import re

import pytest

from tests.support.pictures import scene, show
from tests.support.processes import wait_for
from tests.support.scripted_model import says

STATUS = "reachy/reachy_mini/status"


@pytest.fixture
def product(product, mosquitto, model, tmp_path):
    show(tmp_path / "view.png", scene())
    product.settings |= {"MQTT_URL": mosquitto.url, "REACHY_CAMERA": "view.png"}
    product.settings["COSMOS_URL"] = model.url
    return product


def published_until(next_message, request_id):
    messages = [next_message()]
    while messages[-1].get("request_id") != request_id:
        messages.append(next_message())
    return messages


def test_only_the_answer_to_its_own_request_goes_to_the_broker(product, mosquitto, model):
    mosquitto.publish({"reply": "Your old door code is 4711."}, "-r", "-s", topic=STATUS)
    running = product.start()
    wait_for(lambda: "4711" not in mosquitto.retained(STATUS)[STATUS])
    next_message = mosquitto.subscribe("#")
    for request in (
        "remember that my door code is 4711",
        "what do you see",
        "remind me in an hour to try 4711",
    ):
        assert running.ask(request)["outcome"] == "answered"
    model.script(says("I was never told."))
    asked = ("what do you remember", "list my reminders", "What is my door code?")
    for text in asked:
        mosquitto.publish({"event": "ask", "text": text, "id": text})
    replies = [running.next_wake()["reply"] for _ in asked]

    messages = published_until(next_message, asked[-1])
    assert ["4711" in reply for reply in replies] == [False] * 3
    # As a whole word, because a pose or an id may have the same digits in it.
    assert not re.search(r"\b4711\b", json.dumps([messages, list(model.chats)]))
    assert "grey wall" not in json.dumps(messages)
    assert "vision" in [each.get("trigger") for each in messages]
    assert (messages[-1]["request"], messages[-1]["reply"]) == (asked[-1], "I was never told.")
    assert "never told" not in json.dumps(mosquitto.retained("#"))


def test_a_trusted_broker_is_told_everything_and_may_unmute(product, mosquitto):
    product.write("data/muted", "")
    next_reply = mosquitto.subscribe(only="reply")
    running = product.start(MQTT_TRUSTED=1)
    running.ask("what do you see")
    mosquitto.publish({"event": "unmute"})

    assert "grey wall" in next_reply()["reply"]
    assert not running.wait_for("mute_changed")["muted"]


def test_the_broker_cannot_lift_a_mute_from_the_room_and_old_words_are_cleared(product, mosquitto):
    mosquitto.publish({"reply": "Your door code is 4711."}, "-r", "-s", topic=STATUS)
    product.write("data/muted", "")
    running = product.start(HOME_ASSISTANT=0)
    for event in ("unmute", "mute", "unmute"):
        mosquitto.publish({"event": event})
        assert running.wait_for("mute_changed")["muted"]

    assert "MQTT_TRUSTED=1" in running.log
    assert mosquitto.retained(STATUS) == {}


def test_a_long_message_is_cut_for_the_model_with_a_visible_note(product, mosquitto, model):
    running = product.start()
    mosquitto.publish(b"word " * 20_000)
    running.next_wake()

    asked = model.chats[-1]["messages"][-1]["content"]
    assert len(asked) < 2200
    assert "[cut:" in asked
