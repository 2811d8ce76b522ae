import json
from unittest.mock import Mock

import pytest

from hey_reachy.links.mqtt.trigger import Control, RefusedPayload, read_payload
from hey_reachy.pipeline.queue.request import Say
from hey_reachy.pipeline.understanding.routing import Router
from hey_reachy.skills.plan import Call
from tests.support.planning import AlwaysSad

PLANNER = Mock(sentences=Mock(stop_in=lambda text: text == "stop"))
ROUTER = Router("play emotion", AlwaysSad(), lambda: PLANNER)


def read(payload):
    found = read_payload(json.dumps(payload).encode(), ROUTER)
    return getattr(found, "request", found)


@pytest.mark.parametrize("event", ["look", "LOOK_AND_DESCRIBE", "Describe", "vision"])
def test_look_events_come_before_a_message(event):
    request = read({"event": event, "question": "Who is there?", "message": "hello"})

    assert request.action.steps == (Call("look_and_describe", {"question": "Who is there?"}),)


@pytest.mark.parametrize(
    "payload",
    [
        {"event": "move", "instruction": "nod, then spin"},
        {"event": "gesture", "moves": ["nod", "spin"]},
        {"event": "motion", "action": "nod, then spin"},
    ],
)
def test_move_events_keep_every_step(payload):
    assert read(payload).text == "nod, then spin"


def test_an_empty_move_is_a_short_gesture():
    assert read({"event": "move"}).action.steps == (Call("nod", {"times": 1}),)


def test_ask_say_and_stop():
    assert read({"event": "ask", "text": "why?"}).action == ROUTER.spoken("why?")
    assert read({"event": "say", "text": "a  {b}"}).action == Say("a  {b}")
    assert read({"event": "Stop", "message": "hello"}) is Control.STOP


def test_a_message_and_the_spoken_prefix_take_one_path():
    task = read({"message": "we lost"}).action

    assert task == ROUTER.spoken("Play emotion, we lost")
    assert task.only == "play_emotion"


def test_the_prefix_alone_plays_some_move():
    [call] = ROUTER.spoken("play emotion.").steps

    assert call.tool == "play_emotion"
    assert call.arguments["name"] in AlwaysSad.names


@pytest.mark.parametrize("payload", [b"door open", b'{"message": " "}', b"[1, 2]", b"{broken"])
def test_anything_else_goes_to_the_agent(payload):
    task = read_payload(payload, ROUTER).request.action

    assert payload.decode() in task.prompt
    assert not task.only


@pytest.mark.parametrize("given", ["a-1", 0, 17])
def test_an_id_comes_back_as_it_was(given):
    assert read({"message": "hello", "id": given}).id == given


def test_the_limits_are_exact():
    read_payload(b"x" * 128 * 1024, ROUTER)
    read_payload(b"[" * 32 + b"]" * 32, ROUTER)
    for payload in (b"x" * (128 * 1024 + 1), b"[" * 33 + b"]" * 33, b" \n"):
        with pytest.raises(RefusedPayload):
            read_payload(payload, ROUTER)
