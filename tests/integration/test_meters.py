"""Questions on what meters and plugs send, from the message to the spoken number."""

import json
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from hey_reachy.abilities.sensors.record.inbox import Inbox
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from tests.support.planning import Planning
from tests.support.product import test_models

USED = "How much energy did the heater use yesterday?"


@pytest.fixture(scope="module")
def planning(tmp_path_factory):
    return Planning(tmp_path_factory.mktemp("meters"), test_models() / ENCODER_NAME)


@pytest.fixture
def send(planning):
    def send(*payloads, topic="zigbee2mqtt/heater"):
        with closing(Inbox(planning.folder / "lake.duckdb").open()) as inbox:
            for payload in payloads:
                Inbox.put(inbox, topic, json.dumps(payload).encode())

    for file in planning.folder.glob("lake.*"):
        file.unlink()
    return send


def yesterday(field, values, time="last_seen"):
    first = datetime.now().replace(hour=8, minute=0) - timedelta(days=1)
    times = ((first + timedelta(minutes=10 * n)).astimezone() for n in range(len(values)))
    return [{field: v, time: at.isoformat()} for v, at in zip(values, times, strict=True)]


@pytest.mark.parametrize(
    ("readings", "used"),
    [
        ([412.37] * 20, "0"),
        ([100, 101, 102, 101.9, 103], "3"),
        ([412, 0, 412.3, 412.5], "0.5"),
        ([412, 0, 0, 0, 412.3, 412.5], "0.5"),
        ([412, 413, 0, 0.5, 1, 2], "3"),
        ([3, 1, 4, 1, 5, 9, 2, 6], "31"),
    ],
)
def test_use_is_what_a_total_rose_by_or_the_sum_of_amounts(planning, send, readings, used):
    send(*yesterday("energy", readings))

    assert f"came to {used} " in planning.reply(USED)


@pytest.mark.parametrize(("declared", "used"), [("total_increasing", 2), ("measurement", 6)])
def test_what_the_source_declares_settles_a_doubt(planning, send, declared, used):
    send(*yesterday("energy", [1, 2, 3]))
    assert planning.reply(USED).startswith("Taking the readings as a running total")
    sensor = {"stat_t": "zigbee2mqtt/heater", "val_tpl": "{{ value_json.energy }}"}

    send(
        sensor | {"stat_cla": declared, "unit_of_meas": "Wh"}, topic="homeassistant/sensor/a/config"
    )

    assert planning.reply(USED) == f"The heater energy came to {used} Wh yesterday."


@pytest.mark.parametrize("field", ["last_seen", "Time", "timestamp"])
def test_a_held_message_has_its_own_time_and_counts_once(planning, send, field):
    messages = yesterday("temperature", [18, 18, 24], time=field)
    send(*messages, messages[2])
    planning.reply("How warm is the heater?")
    send(messages[2])

    reply = planning.reply("What was the average heater temperature yesterday?")

    assert reply == "The average heater temperature yesterday was 20 degrees."


def test_each_channel_is_a_number(planning, send):
    send({"ENERGY": {"Total": 412.5, "Power": [12, 340]}}, topic="tele/heater/SENSOR")

    reply = planning.reply("What is the power of the heater?")

    assert reply == "The power 1 is 12 and the power 2 is 340."


def test_a_missing_quantity_is_not_replaced(planning, send):
    send({"ENERGY": {"Total": 412.5}}, topic="tele/heater/SENSOR")

    assert "no power readings" in planning.reply("What is the power of the heater?")


@pytest.mark.parametrize("own_word", ["apower", "act_power", "wattage", "load_w"])
def test_a_devices_own_word_is_found(planning, send, own_word):
    send({own_word: 1500.5, "voltage": 231, "aenergy": {"total": 88}}, topic="shelly/heater")

    assert " is 1500" in planning.reply("How much power is the heater using?")
