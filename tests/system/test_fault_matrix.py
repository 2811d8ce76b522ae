"""Each real process is killed and frozen, while idle and in mid-wake, and then comes back.

One assistant lives through all four. No test asserts a time: a wake that outlasts its deadline
never ends, and fails the test.
"""

import json
import sys
from contextlib import closing

import httpx
import psutil

from tests.support.faults import FAULTS, assert_one_end_each, suffering, wake_in_fault
from tests.support.pictures import scene, show
from tests.support.processes import free_port, wait_for
from tests.support.product import test_models
from tests.support.recordings import record
from tests.support.scripted_model import calls, says
from tests.support.services import McpLamp, Server, Simulator

ENDS_BADLY = ("failed", "timed_out")


def has_connection_to(running, server):
    connections = psutil.Process(running.process.pid).net_connections()
    return any(each.raddr and each.raddr.port == server.port for each in connections)


def test_ollama(real_product, ollama):
    """The deadline is too short for a cold model, so that is asked until it has warmed up."""

    def warm():
        wait_for(lambda: running.ask("Say hello.")["outcome"] == "answered", 280)

    running = real_product.start(WAKE_TIMEOUT_SECONDS=12)
    warm()
    for how, when in reversed(FAULTS):
        wake, named = wake_in_fault(
            *(running, ollama, how, when),
            "Tell me about the history of Rome.",
            lambda: has_connection_to(running, ollama),
        )
        assert wake["outcome"] in ENDS_BADLY
        assert ["ollama back end" in line for line in named] == [True], named
        assert running.ask("what time is it")["outcome"] == "answered"
        if (how, when) != ("kill", "mid-wake"):  # the next fault finds it just started
            warm()
    assert_one_end_each(running)


def test_the_robot_daemon(product):
    with closing(Simulator().start()) as robot:
        running = product.start(REACHY_HOST=robot.host, WAKE_TIMEOUT_SECONDS=10)
        for how, when in FAULTS:
            assert running.ask("look straight ahead")["outcome"] == "answered"
            wake, named = wake_in_fault(
                *(running, robot, how, when), "nod 5 times", lambda: robot.state()["pitch"] > 0.05
            )
            assert (wake["outcome"] in ENDS_BADLY, wake["reply"][:5]) == (True, "Sorry")
            assert ["robot daemon" in line or "the tool nod" in line for line in named] == [True], (
                named
            )

        assert running.ask("nod")["outcome"] == "answered"
        state = robot.state()
        assert max(abs(state[axis]) for axis in ("pitch", "roll", "yaw", "z")) < 0.03
    assert_one_end_each(running)


def test_the_broker(product, model, mosquitto):
    running, outages = product.start(MQTT_URL=mosquitto.url), 0
    for how, when in FAULTS:
        model.script(says(1.0, "Hello."))
        model.chats.clear()

        wake, _ = wake_in_fault(running, mosquitto, how, when, "How are you?", lambda: model.chats)

        assert wake["outcome"] == "answered"
        outages += how == "kill"
        wait_for(lambda outages=outages: running.log.count("connected to") > outages)
        next_reply = mosquitto.subscribe(only="reply")
        mosquitto.publish({"event": "say", "text": f"Back {how} {when}."})
        assert running.next_wake()["source"] == "mqtt"
        wait_for(lambda reply=next_reply: reply().get("reply", "").startswith("Back"))
    assert running.log.count("cannot use") == 2
    assert_one_end_each(running)


class VisionServer(Server):
    def start(self):
        self.launch(
            *(sys.executable, "-m", "hey_reachy", "vision-server"),
            COSMOS_PORT=str(self.port),
            COSMOS_MODEL=str(test_models() / "SmolVLM-500M-Instruct"),
        )
        wait_for(
            lambda: httpx.get(f"http://127.0.0.1:{self.port}/health", timeout=60).is_success, 200
        )
        return self


def test_the_vision_server(product, tmp_path):
    show(tmp_path / "view.png", scene())
    with closing(VisionServer().start()) as eyes:
        for header in ({"Host": "stranger.example"}, {"Origin": "http://stranger.example"}):
            health = httpx.get(f"http://127.0.0.1:{eyes.port}/health", headers=header)
            assert health.status_code == 403
        running = product.start(
            REACHY_CAMERA="view.png", COSMOS_PORT=eyes.port, WAKE_TIMEOUT_SECONDS=30
        )
        for how, when in FAULTS:
            wake, named = wake_in_fault(
                *(running, eyes, how, when),
                "what do you see",
                lambda: has_connection_to(running, eyes),
            )
            assert (wake["outcome"] in ENDS_BADLY, wake["reply"][:5]) == (True, "Sorry")
            assert ["vision model" in line or "look_and" in line for line in named] == [True], named

        wait_for(lambda: running.ask("what do you see")["outcome"] == "answered", 200)
    assert_one_end_each(running)


def test_an_mcp_server(product, model, tmp_path):
    with closing(McpLamp().start()) as lamp:
        product.write("mcp.json", json.dumps({"mcpServers": {"hall": lamp.config}}))
        running = product.start(TOOL_TIMEOUT_SECONDS=8)
        for how, when in FAULTS:
            began = tmp_path / f"{how}-{when}"
            model.script(calls("hall__switch_lamp", slowly=str(began)))

            wake, named = wake_in_fault(running, lamp, how, when, "you decide", began.exists)

            assert wake["reply"] == "Sorry, that tool isn't answering."
            assert ["MCP server hall" in line for line in named] == [True], named
            model.script(calls("hall__switch_lamp"))
            assert running.ask("you decide")["outcome"] == "answered"
    assert_one_end_each(running)


def test_the_microphone_and_the_speaker(product, model, room, tmp_path):
    """One sound server has both."""
    running = product.start(MIC_DEV="pulse", AUDIO_OUT="pulse", **room.settings)
    call = record(tmp_path / "call.wav", "Hey Reechy.", 0.8, "What time is it?", 1)
    for how, when in FAULTS:
        model.script(says("Here is a long story about a little robot on a desk. " * 2))
        logged = len(running.log)
        if when == "mid-wake":
            running.type("Tell me a story.")
            wait_for(room.players)
        with suffering(room, how):
            if when == "idle":
                running.type("Tell me a story.")
            wake = running.next_wake()
            if how == "kill":
                wait_for(lambda at=logged: "when it is back" in running.log[at:])

        assert "little robot" in wake["reply"]
        assert running.log[logged:].count("The reply was only printed") <= 1
        wait_for(lambda at=logged: "pulse is back" in running.log[at:])
        assert running.log[logged:].count("when it is back") == 1
        room.play(call)
        heard = running.next_wake()
        assert (heard["source"], heard["first_audio_ms"] is not None) == ("voice", True), (
            running.log
        )
    assert_one_end_each(running)


def test_a_service_that_we_started_is_started_again(product):
    running = product.start("--sim", REACHY_HOST=f"localhost:{free_port()}")

    def daemon():
        children = psutil.Process(running.process.pid).children()
        return next((each for each in children if each.status() != psutil.STATUS_ZOMBIE), None)

    for fault, named in (
        (psutil.Process.kill, "has ended"),
        (psutil.Process.suspend, "not answer"),
    ):
        fault(before := daemon())
        running.ask("nod")
        wait_for(lambda before=before: daemon() not in (None, before), 120)
        wait_for(lambda: running.ask("nod")["outcome"] == "answered")
        assert running.log.count(f"{named}, and is started again") == 1
