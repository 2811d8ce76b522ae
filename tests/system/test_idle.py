"""What the running product does unasked, and its optional tools, on the SDK's simulator."""

import math
import time
from contextlib import closing
from datetime import datetime, timedelta

import numpy as np
import pytest
import soundfile

from tests.support.pictures import drawn_face, scene, show
from tests.support.processes import wait_for
from tests.support.product import offered_in, tools_of, wakes_of
from tests.support.scripted_model import calls
from tests.support.services import Simulator


@pytest.fixture
def robot():
    """A simulator of its own, which starts asleep."""
    with closing(Simulator()) as server:
        yield server.start()


@pytest.fixture
def product(product, robot, model, tmp_path):
    show(tmp_path / "view.png", scene())
    product.settings |= {"REACHY_HOST": robot.host, "REACHY_CAMERA": "view.png"}
    product.settings["COSMOS_URL"] = model.url
    return product


def wait_for_yaw(robot, degrees):
    wait_for(lambda: abs(math.degrees(robot.state()["yaw"]) - degrees) < 3)


def motors(robot):
    return robot.get("motors/status")["mode"]


def test_it_rises_breathes_follows_a_face_and_settles(product, robot, tmp_path):
    running = product.start()
    for side in (1, -1):
        wait_for(lambda side=side: 0.002 < side * robot.state()["z"] < 0.004)

    show(tmp_path / "view.png", scene((drawn_face(120), 25, 0)))
    wait_for_yaw(robot, 25)
    assert running.ask("stop following me")["tools"][0]["input"] == {"enabled": False}
    wait_for_yaw(robot, 0)
    running.ask("follow my face")
    wait_for_yaw(robot, 25)
    show(tmp_path / "view.png", scene())
    wait_for_yaw(robot, 0)
    assert running.interrupt() == 0


def test_it_sleeps_with_the_motors_off_and_a_request_wakes_it(product, robot):
    running = product.start(SLEEP_AFTER_SECONDS=3)

    assert [running.wait_for("sleep_changed")["asleep"] for _ in range(2)] == [False, True]
    assert (motors(robot), robot.state()["z"] < -0.04) == ("disabled", True)
    assert running.ask("nod")["outcome"] == "answered"
    assert (motors(robot), robot.state()["z"] > -0.01) == ("enabled", True)


def test_after_the_daemon_returns_it_rises_unasked(product, robot):
    product.start().wait_for("sleep_changed")

    robot.process.kill()
    robot.process.wait()
    robot.start()

    wait_for(lambda: robot.state()["z"] > -0.005)


def test_a_sleeping_robot_does_not_rise_to_go_to_sleep(product, robot):
    with robot.watching() as states:
        assert product.command("ask", "go to sleep").returncode == 0

    assert max(state["z"] for state in states) < -0.04


def test_in_quiet_hours_it_only_does_what_it_is_asked(product, robot, model, tmp_path):
    hours = [datetime.now() + timedelta(hours=offset) for offset in (-1, 1)]
    model.sees = "A woman."
    show(tmp_path / "view.png", scene((drawn_face(120), 25, 0)))
    running = product.start(QUIET_HOURS="{:%H:%M}-{:%H:%M}".format(*hours), IDLE_WATCH=1)

    running.wait_for("presence_changed")
    time.sleep(2)
    assert robot.state()["z"] < -0.04
    assert running.ask("nod")["source"] == "text"
    time.sleep(1)
    with robot.watching() as states:
        time.sleep(2)
    assert np.ptp([[state["z"], state["yaw"]] for state in states], axis=0).max() < 1e-4


def test_each_kind_is_greeted_once_and_a_still_scene_runs_no_model(
    product, model, mosquitto, tmp_path
):
    def glances():
        return model.requests.count("/look")

    def arrive(description, left):
        model.sees = description
        show(tmp_path / "view.png", scene((drawn_face(120), left, 0)))

    next_presence = mosquitto.subscribe(only="presence")
    running = product.start(IDLE_WATCH=1, IDLE_INTERVAL=0.2, MQTT_URL=mosquitto.url)
    wait_for(glances)
    time.sleep(2)
    assert glances() == 1

    arrive("Two people.", 20)
    human = running.next_wake()
    arrive("Two people and a cat.", -20)
    cat = running.next_wake()
    model.sees = "A wall."
    show(tmp_path / "view.png", scene())
    assert [running.wait_for("presence_changed")["count"] for _ in range(2)] == [0, 0]
    arrive("A man.", 0)

    assert (human["source"], human["reply"], cat["reply"]) == (
        "presence",
        "Hello there!",
        "Hello, kitty.",
    )
    assert human["tools"][0]["input"] != cat["tools"][0]["input"]
    states = [next_presence() for _ in range(3)]
    assert [(each["presence_kind"], each["presence_count"]) for each in states] == [
        ("human", 2),
        ("cat", 1),
        ("human", 1),
    ]
    assert not model.chats


def test_every_optional_tool_has_a_reflex_and_the_model_sees_twelve(product, model):
    reflexes = {
        "Do the chicken peck twice": "dance",
        "stop dancing": "stop_dance",
        "stop the emotion": "stop_emotion",
        "do a full sweep": "sweep_look",
        "turn off face tracking": "head_tracking",
        "Go to sleep.": "go_to_sleep",
        "do nothing": "idle_do_nothing",
        "take a picture": "camera",
        "set the volume to forty percent": "volume_control",
        "what's your status?": "robot_status",
    }
    typed = "\n".join([*reflexes, "Why is the sky blue?"])

    *wakes, _ = wakes_of(product.command("ask", "--json", "--dry-run", typed=typed))

    assert [tools_of(wake) for wake in wakes] == [[name] for name in reflexes.values()]
    assert {(wake["outcome"], wake["model_calls"]) for wake in wakes} == {("answered", 0)}
    assert wakes[0]["tools"][0]["input"] == {"move": "chicken_peck", "repeat": 2}
    assert len(model.chats[0]["tools"]) == 12
    assert not (product.folder / "data/volume.json").exists()


def test_optional_tools_can_be_offered_to_the_model(product, model):
    model.script(calls("robot_status", topic="name"))

    done = product.command("ask", "--json", "--dry-run", "Why?", EXTRA_TOOLS="dance, robot_status")
    wrong = product.command("ask", "--dry-run", "Why?", EXTRA_TOOLS="fly")

    assert "reachy_mini" in wakes_of(done)[0]["tools"][0]["result"]
    assert {"dance", "robot_status"} <= {*offered_in(model.chats[0])[:14]}
    assert (wrong.returncode, "EXTRA_TOOLS: fly" in wrong.stderr) == (2, True)


def test_a_dance_is_stopped_by_its_words_and_then_it_goes_to_sleep(product, robot, mosquitto):
    running = product.start(MQTT_URL=mosquitto.url)
    running.type("do the side to side sway 5 times")
    wait_for(lambda: abs(robot.state()["y"]) > 0.02)

    mosquitto.publish({"event": "ask", "text": "stop dancing"})

    assert running.next_wake()["outcome"] == "interrupted"
    assert tools_of(running.next_wake()) == ["stop_dance"]
    assert running.ask("go to sleep")["reply"] == "Good night."
    wait_for(lambda: motors(robot) == "disabled")


def test_the_volume_is_remembered(product, tmp_path):
    product.settings["AUDIO_OUT"] = "./replies"

    product.command("ask", typed="do nothing\nvolume 70\nquieter\n")
    product.command("ask", "do nothing")

    first, *_, last = (abs(soundfile.read(f)[0]).max() for f in sorted(tmp_path.glob("replies/*")))
    assert last / first == pytest.approx(0.25, abs=0.05)
