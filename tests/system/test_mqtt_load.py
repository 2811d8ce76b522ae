import json
import subprocess
import time
from collections import Counter
from contextlib import closing

import psutil
import pytest

from tests.support.product import Product
from tests.support.recordings import record
from tests.support.scripted_model import says
from tests.support.services import Mosquitto

BURST = 10_000
AT_ONCE = 1000  # all that Mosquitto holds for a client by default


@pytest.mark.alone
def test_in_a_burst_each_message_ends_once_and_voice_goes_first(product, model, room, tmp_path):
    with closing(Mosquitto(tmp_path, "max_queued_messages 0").start()) as broker:
        product.settings["WAKE_TIMEOUT_SECONDS"] = 280
        running = product.start(MQTT_URL=broker.url, MIC_DEV="pulse", **room.settings)
        model.afterwards = says("", ending="stall")
        memory = []

        def flood(first):
            ended = []
            for start in range(first, first + BURST, AT_ONCE):
                ids = range(start, start + AT_ONCE)
                lines = (json.dumps({"event": "ask", "text": "Why?", "id": n}) for n in ids)
                command = [*broker.client("mosquitto_pub", "reachy/reachy_mini/action"), "-l"]
                subprocess.run(command, input="\n".join(lines), text=True, check=True, timeout=200)
                while not ended or ended[-1]["request_id"] != ids[-1]:
                    ended.append(running.next_wake())
            return ended

        for first in (0, BURST):
            ended = flood(first)
            room.play(record(tmp_path / "call.wav", "Hey Reechy.", 0.8, "What time is it?", 1))
            ended.append(running.next_wake())
            assert (ended[-1]["outcome"], running.next_wake()["source"]) == ("interrupted", "voice")
            broker.publish({"event": "stop"})
            ended += [running.next_wake() for _ in range(BURST - len(ended))]

            assert sorted(wake["request_id"] for wake in ended) == list(range(first, first + BURST))
            assert Counter(wake["outcome"] for wake in ended).keys() == {"dropped", "interrupted"}
            running.ask("what time is it")
            running.events.clear()
            memory.append(psutil.Process(running.process.pid).memory_info().rss)

    assert running.log.count("The queue is full") == 2
    assert memory[1] - memory[0] < 20e6


def test_a_command_runs_once_and_not_when_stale(product, model, mosquitto):
    running = product.start(MQTT_URL=mosquitto.url)
    expiring = ("-V", "5", "-D", "publish", "message-expiry-interval", "1", "-s")
    model.script(says(4.0, "Hello."))

    mosquitto.publish({"event": "ask", "text": "How are you?", "id": "once"})
    mosquitto.publish({"event": "say", "text": "Late.", "id": "expired"}, *expiring)
    mosquitto.publish({"event": "ask", "text": "How are you?", "id": "once"})
    mosquitto.publish({"event": "say", "text": "Old.", "id": "old", "ts": time.time() - 3600})
    mosquitto.publish({"event": "say", "text": "Uptime.", "id": "fresh", "ts": 1234})
    ended = [running.next_wake() for _ in range(4)]
    mosquitto.publish({"event": "ask", "text": "How are you?", "id": "once"})
    mosquitto.publish({"event": "say", "text": "Again.", "id": "expired"})
    ended.append(running.next_wake())

    assert [(wake["request_id"], wake["outcome"]) for wake in ended] == [
        ("once", "answered"),
        ("expired", "dropped"),
        ("old", "dropped"),
        ("fresh", "answered"),
        ("expired", "answered"),
    ]


def test_each_robot_gets_its_own_commands_and_its_groups(product, mosquitto, tmp_path):
    groups = ",".join(f"reachy/group{number}/action" for number in range(9))
    settings = product.settings | {"MQTT_URL": mosquitto.url, "IOT_GROUP_TOPICS": groups}
    (tmp_path / "b").mkdir()
    with closing(Product(tmp_path / "b", **settings)) as other:
        robots = [product.start("--robot-name", "a", **settings), other.start("--robot-name", "b")]

        mosquitto.publish({"event": "say", "text": "Only a."}, topic="reachy/a/action")
        product.command(
            *("send", "--topic", "reachy/group8/action", '{"event": "say", "text": "All."}'),
            MQTT_URL=mosquitto.url,
        )

        assert [robots[n].next_wake()["reply"] for n in (0, 0, 1)] == ["Only a.", "All.", "All."]
