"""An alarm in the room, where the microphone hears the robot's own bell."""

import json
import time

import httpx
import pytest

from tests.support.processes import wait_for
from tests.support.product import tools_of
from tests.support.recordings import record


def is_moving(simulator):
    """For longer than one round of the bell."""
    pitches, end = [], time.monotonic() + 3.5
    while time.monotonic() < end:
        pitches.append(simulator.state()["pitch"])
        time.sleep(0.05)
    return max(pitches) - min(pitches) > 0.15


def ringing(product, **settings):
    running = product.start(**settings)
    running.ask("Wake me in 1 second")
    assert running.next_wake()["reply"].endswith("alarm.")
    return running


def test_it_rings_on_until_a_bare_stop(product, simulator, room, tmp_path):
    running = ringing(product, MIC_DEV="pulse", AUDIO_OUT="pulse", **room.settings)
    assert running.ask("What time is it?")["outcome"] == "answered"
    assert is_moving(simulator)

    room.play(record(tmp_path / "stop.wav", "Stop!", 1.2, "Stop!", 2))

    assert not is_moving(simulator)
    assert tools_of(running.ask("Snooze for 2 seconds")) == ["change_timer"]
    assert running.next_wake()["source"] == "timer"


def test_a_touch_of_an_antenna_dismisses_it(product, simulator):
    ringing(product, BREATHING=0)
    assert is_moving(simulator)

    for _ in range(40):  # as a finger would, against the targets that a nod sends
        pushed = {"target_antennas": [-0.6, simulator.state()["left"]]}
        httpx.post(f"http://{simulator.host}/api/move/set_target", json=pushed)
        time.sleep(0.08)

    wait_for(lambda: not is_moving(simulator))


@pytest.mark.parametrize("is_missed", [True, False])
def test_a_repeating_alarm_is_set_again(product, is_missed):
    running = product.start()
    assert "every 2 hours" in running.ask("Set an alarm for every 2 hours")["reply"]
    stored = product.stored("timers.v2.json")
    due = stored["timers"][0]["due"]
    stored["timers"][0]["due"] = time.time() + (-7200 if is_missed else 6)
    product.write("data/timers.v2.json", json.dumps(stored))

    assert running.next_wake()["reply"].startswith("I missed") == is_missed
    wait_for(lambda: product.stored("timers.v2.json")["timers"][0]["due"] == due)
