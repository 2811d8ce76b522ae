"""The motion tools, on the SDK's simulator."""

import json
import math
from contextlib import closing

import numpy as np
import pytest
import soundfile

from hey_reachy.devices.body.motion import STALLED_SECONDS
from hey_reachy.devices.robot.motors import TOP_SPEEDS
from tests.support.product import tools_of, wakes_of
from tests.support.recordings import record
from tests.support.scripted_model import Turn, calls
from tests.support.services import WatchedSimulator, count_swings


@pytest.fixture
def perform(product, model):
    running = product.start()

    def run(*steps):
        model.script(Turn(calls=steps))
        return [tool["result"] for tool in running.ask("you decide")["tools"]]

    yield run
    run(("spin_body", {"degrees": 0}), ("move_head", {}))


def degrees(simulator, *axes):
    state = simulator.state()
    return pytest.approx([math.degrees(state[axis]) for axis in axes], abs=2)


def test_the_head_turns_with_the_body_and_moves_relative_to_it(perform, simulator):
    perform(("move_head", {}), ("spin_body", {"degrees": 120}))
    assert degrees(simulator, "body_yaw", "yaw") == [120, 120]

    perform(("move_head", {"yaw": -30, "pitch": 15}), ("wiggle_antennas", {"times": 1}))
    assert degrees(simulator, "body_yaw", "yaw", "pitch") == [120, 90, 15]


def test_arguments_are_clamped_and_the_result_says_what_happened(perform, simulator):
    results = perform(
        ("spin_body", {"degrees": -900, "duration": -1}),
        ("move_head", {"pitch": 90}),
        ("nod", {"times": 0}),
    )

    assert results == [
        "Turned the body to -160 degrees.",
        "Moved the head to pitch 40, roll 0, yaw 0 degrees.",
        "Nodded once.",
    ]
    assert degrees(simulator, "body_yaw", "pitch") == [-160, 40]


def test_gestures_swing_as_often_as_asked(perform, simulator):
    perform(("move_head", {}))

    with simulator.watching() as states:
        perform(("shake_head", {"times": 3}), ("wiggle_antennas", {"times": 2}))
    with simulator.watching() as sweep:
        perform(("look_around", {}))

    assert count_swings([math.degrees(-state["yaw"]) for state in states], -8, 8) == 3
    assert count_swings([math.degrees(state["left"]) for state in states], 15, 30) == 2
    yaws = [math.degrees(state["yaw"]) for state in sweep]
    assert np.argmax(yaws) < np.argmin(yaws)
    assert [max(yaws), min(yaws), yaws[-1]] == pytest.approx([45, -45, 0], abs=3)


def write_move(path, down_mm):
    def frame(share):
        head = np.eye(4)
        head[2, 3] = -down_mm * share / 1000
        return {"head": head.tolist(), "antennas": [0, 0], "body_yaw": 0}

    recording = {"time": [0, 0.5, 1], "set_target_data": [frame(0), frame(1), frame(0)]}
    path.write_text(json.dumps({"description": "A dip.", **recording}))


def test_a_move_beyond_reach_is_refused_and_the_next_plays(product, model, simulator, tmp_path):
    write_move(tmp_path / "plunge1.json", 175)
    write_move(tmp_path / "dip1.json", 20)
    (tmp_path / "torn1.json").write_text('{"time": [0,')
    soundfile.write(tmp_path / "dip1.wav", np.zeros(800), 8000)
    running = product.start(EMOTIONS_DIR=tmp_path)

    model.script(calls("play_emotion", name="plunge1"))
    refused = running.ask("you decide")
    model.script(calls("move_head"))
    running.ask("you decide")
    model.script(calls("play_emotion", name="dip1"))
    with simulator.watching() as states:
        played = running.ask("you decide")

    assert (refused["outcome"], played["outcome"]) == ("failed", "answered")
    assert "beyond the robot's reach" in refused["tools"][0]["result"]
    assert min(state["z"] for state in states) == pytest.approx(-0.02, abs=0.006)
    assert "torn1.json" in running.log


def test_a_dry_run_moves_nothing(product, model, simulator):
    model.script(calls("spin_body", degrees=90))
    before = simulator.state()

    done = product.command("ask", "--dry-run", "you decide")

    assert "spin_body" in done.stdout
    assert done.returncode == 0
    assert simulator.state() == pytest.approx(before, abs=1e-3)


def test_turning_around_and_then_looking_around_whips_no_motor(product, tmp_path):
    call = record(tmp_path / "call.wav", "Hey Reechy, turn around, then look around.")
    with closing(WatchedSimulator(tmp_path).start()) as robot:
        [wake] = wakes_of(product.command("run", "--json", "--audio", call, REACHY_HOST=robot.host))
    _, targets = robot.targets()

    assert (tools_of(wake), wake["outcome"]) == (["spin_body", "look_around"], "answered")
    assert np.abs(targets[:, 0]).max() == pytest.approx(math.radians(160))
    assert np.all(np.abs(np.diff(targets, axis=0)) <= TOP_SPEEDS * (STALLED_SECONDS + 0.08))


def test_typed_stop_does_not_wait_for_the_move(product):
    running = product.start()
    running.type("do the side to side sway 5 times")
    running.type("nod")
    running.wait_for("wake_started")
    running.type("stop")

    ended = {wake["request"]: wake["outcome"] for wake in (running.next_wake() for _ in range(3))}
    assert ended == {
        "do the side to side sway 5 times": "interrupted",
        "nod": "dropped",
        "stop": "answered",
    }
