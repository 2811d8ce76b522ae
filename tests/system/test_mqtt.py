"""MQTT, through a real Mosquitto."""

import itertools
import subprocess
import time
from contextlib import closing

import pytest

from hey_reachy.pipeline.queue.queue import MAX_WAITING
from tests.support.processes import free_port, wait_for
from tests.support.product import tools_of
from tests.support.scripted_model import calls, says
from tests.support.services import Mosquitto

SAY = {"event": "say", "text": "Dinner is ready."}


@pytest.fixture
def connected(product, mosquitto):
    product.settings["MQTT_URL"] = mosquitto.url
    return product


def test_startup_and_reply_state(connected, mosquitto, model):
    next_state = mosquitto.subscribe()
    connected.start()
    startup = next_state()

    mosquitto.publish(SAY | {"id": "order-7"})

    assert (startup["trigger"], startup["device"]) == ("startup", "reachy_mini")
    stewart = [f"stewart_{number}" for number in range(1, 7)]
    assert list(startup["servos"]) == ["body_rotation", *stewart, "right_antenna", "left_antenna"]
    assert {key: len(value) for key, value in startup["head_pose"].items()} == {
        "position": 3,
        "rpy": 3,
    }
    assert startup["runtime"] == {"busy": False, "muted": False, "llm_backend": "ollama"}
    reply = next_state()
    assert (reply["trigger"], reply["request_id"]) == ("reply", "order-7")
    assert (reply["reply"], reply["outcome"]) == ("Dinner is ready.", "answered")
    assert not model.chats


def test_a_message_plays_exactly_one_move(connected, mosquitto, model):
    model.afterwards = calls("play_emotion", name="surprised1")
    running = connected.start()

    mosquitto.publish({"message": "we won"})

    wake = running.next_wake()
    assert (wake["source"], wake["outcome"]) == ("mqtt", "answered")
    assert tools_of(wake) == ["play_emotion"]


def test_bad_payloads_are_refused_in_the_log(connected, mosquitto):
    running = connected.start()

    for payload in (b"", b"\xff\xfe", b"x" * 200_000, b"[" * 50_000, SAY):
        mosquitto.publish(payload)

    assert running.next_wake()["reply"] == "Dinner is ready."
    for cause in ("is empty", "not UTF-8", "too large", "nested too deep"):
        assert cause in running.log


def test_a_full_queue_drops_visibly_and_stop_clears_it(connected, mosquitto, model):
    running = connected.start()
    model.script(says("Let me", ending="stall"))
    mosquitto.publish({"event": "ask", "text": "a hard one", "id": "slow"})
    assert model.stalled.wait(60)

    mosquitto.publish(b"anything\n" * (MAX_WAITING + 3), "-l")
    assert [running.next_wake()["outcome"] for _ in range(3)] == ["dropped"] * 3
    assert "The queue is full" in running.log

    mosquitto.publish({"event": "STOP"})
    ended = [running.next_wake() for _ in range(MAX_WAITING + 1)]
    assert [w["outcome"] for w in ended if w["request_id"] == "slow"] == ["interrupted"]
    assert [w["outcome"] for w in ended if w["request_id"] != "slow"] == ["dropped"] * MAX_WAITING
    mosquitto.publish(SAY)
    assert running.next_wake()["outcome"] == "answered"


def test_a_retained_command_is_not_replayed(connected, mosquitto):
    mosquitto.publish({"event": "say", "text": "Old news."}, "-r", "-s")
    running = connected.start()

    mosquitto.publish(SAY)

    assert running.next_wake()["reply"] == "Dinner is ready."


def test_a_broker_that_is_down_at_start_and_restarts_later(connected, mosquitto):
    mosquitto.close()
    running = connected.start()
    assert "MQTT: cannot use" in running.log
    assert running.ask("hello")["outcome"] == "answered"

    for _ in range(2):
        mosquitto.start()
        running.wait_for("broker_connected")
        mosquitto.publish(SAY)
        assert running.next_wake()["source"] == "mqtt"
        mosquitto.close()


def test_send_names_what_is_wrong(product):
    unset = product.command("send", "hello")
    down = product.command("send", "hello", MQTT_URL=f"mqtt://127.0.0.1:{free_port()}")

    assert (unset.returncode, down.returncode) == (2, 1)
    assert "MQTT_URL" in unset.stderr
    assert "Check the broker" in down.stderr


@pytest.fixture
def guarded(tmp_path):
    """A broker with a port for each way in, besides its open one."""
    key, certificate, passwords = (tmp_path / name for name in ("key", "crt", "passwords"))
    subprocess.run(
        [
            *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"),
            *("-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate),
        ],
        check=True,
        capture_output=True,
    )
    subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "maker", "p@ss word"], check=True)
    tls = [f"cafile {certificate}", f"certfile {certificate}", f"keyfile {key}"]
    ways = {
        "ws": ["protocol websockets"],
        "tls": tls,
        "wss": ["protocol websockets", *tls],
        "mtls": [*tls, "require_certificate true"],
    }
    ports = {way: free_port() for way in ways}
    lines = [line for way in ways for line in (f"listener {ports[way]} 127.0.0.1", *ways[way])]
    with closing(Mosquitto(tmp_path, f"password_file {passwords}", *lines)) as broker:
        yield broker.start(), ports | {"plain": broker.port}


@pytest.mark.parametrize(
    "settings",
    [
        {"MQTT_URL": "mqtt://maker:p%40ss%20word@localhost:{plain}"},
        {"MQTT_URL": "ws://127.0.0.1:{ws}"},
        {"MQTT_URL": "mqtts://localhost:{tls}", "IOT_CA": "crt"},
        {"MQTT_URL": "wss://localhost:{wss}", "IOT_CA": "crt"},
        # IoT Core's two ways in. Mosquitto does not check the SigV4 signature.
        {"IOT_ENDPOINT": "localhost:{wss}", "IOT_CA": "crt"},
        {"IOT_ENDPOINT": "localhost:{mtls}", "IOT_CA": "crt", "IOT_CERT": "crt", "IOT_KEY": "key"},
    ],
)
def test_each_way_to_a_broker(product, guarded, settings):
    broker, ports = guarded
    next_action = broker.subscribe("reachy/reachy_mini/action")

    sent = product.command(
        "send", '{"n": 1}', **{k: v.format(**ports) for k, v in settings.items()}
    )

    assert sent.returncode == 0, sent.stderr
    assert next_action() == {"n": 1}


def test_an_unknown_certificate_is_refused(product, guarded):
    sent = product.command("send", "hello", MQTT_URL=f"mqtts://localhost:{guarded[1]['tls']}")

    assert sent.returncode == 1
    assert "TLS" in sent.stderr


def test_a_wrong_password_is_named_and_never_shown(product, guarded):
    running = product.start(MQTT_URL=f"mqtt://maker:hunter2@localhost:{guarded[0].port}")

    wait_for(lambda: "NOT_AUTHORIZED" in running.log)
    assert "hunter2" not in running.log


def test_on_iot_core_home_assistant_is_greeted_and_retained_messages_are_paced(product, guarded):
    broker, ports = guarded
    iot_core = {"IOT_ENDPOINT": f"localhost:{ports['wss']}", "IOT_CA": "crt", "HOME_ASSISTANT": 1}
    running = product.start(**iot_core)
    listening = [*broker.client("mosquitto_sub", "reachy/+/availability"), "-C", "2", "-W", "60"]
    with subprocess.Popen(listening, stdout=subprocess.PIPE, text=True) as home_assistant:
        while home_assistant.poll() is None:
            broker.publish(b"online", topic="homeassistant/status")
            time.sleep(3)
        assert home_assistant.stdout.read().split() == ["online"] * 2

    next_status, began = broker.subscribe("reachy/reachy_mini/status"), time.monotonic()
    next_status()
    broker.publish(b'{"event": "mute"}\n{"event": "unmute"}\n' * 20 + b'{"event": "mute"}', "-l")
    broker.publish({"event": "say", "text": "The end."})
    running.next_wake()
    retained = sum(
        1 for _ in itertools.takewhile(lambda each: "reply" not in each, iter(next_status, None))
    )
    assert retained <= 1 + time.monotonic() - began
    wait_for(lambda: '"muted": true' in broker.retained("reachy/+/status").popitem()[1])
