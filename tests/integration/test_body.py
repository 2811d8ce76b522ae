import socket
import threading
import time
from contextlib import closing

import httpx
import numpy as np
import pytest
from reachy_mini import ReachyMini
from reachy_mini.utils import create_head_pose

from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import RobotInUse
from hey_reachy.core.threads import in_background
from hey_reachy.devices.body import gestures
from hey_reachy.devices.body.composer import Influences
from hey_reachy.devices.body.motion import STALLED_SECONDS, Body
from hey_reachy.devices.robot.connection import Robot
from hey_reachy.devices.robot.daemon import daemon_status
from hey_reachy.devices.robot.motors import TICK_SECONDS, TOP_SPEEDS
from hey_reachy.devices.robot.moves import Pose, travel
from tests.support.faults import suffering
from tests.support.processes import wait_for
from tests.support.services import Simulator, WatchedSimulator

LONGEST_LEAPS = TOP_SPEEDS * (STALLED_SECONDS + 4 * TICK_SECONDS)  # the daemon may miss a few


class RecordingRobot(Robot):
    """The simulator moves with its motors off, so only the order of commands shows the fault."""

    def __init__(self, daemon):
        super().__init__(daemon)
        self.commands = []

    def enable_motors(self):
        self.commands.append("enable")
        super().enable_motors()

    def send(self, target):
        self.commands.append(target.pose)
        super().send(target)


def test_a_sleeping_robot_is_enabled_then_eased_up_and_only_then_nods():
    with (
        closing(Simulator().start()) as asleep,
        closing(RecordingRobot(Address("http", "localhost", asleep.port))) as robot,
        closing(Body(robot)) as body,
    ):
        body.play(lambda held: gestures.nod(held, 1), threading.Event())

    first, *poses = robot.commands
    assert first == "enable"
    assert poses[0].z < -35
    upright = next(i for i, pose in enumerate(poses) if np.allclose(pose, Pose(), atol=0.5))
    assert max(pose.pitch for pose in poses[upright:]) > 10


@pytest.fixture
def lively(tmp_path):
    """A breathing body, and the daemon under it."""
    with (
        closing(WatchedSimulator(tmp_path).start()) as daemon,
        closing(Robot(Address("http", "localhost", daemon.port))) as robot,
        closing(Body(robot, lambda: Influences(breathing=True))) as body,
    ):
        body.rouse()
        yield daemon, body


def test_a_daemon_that_stalls_in_mid_turn_does_not_leap_afterwards(lively):
    daemon, body = lively
    turning = in_background(
        body.play, lambda held: travel(held, Pose(body_yaw=160)), threading.Event()
    )
    wait_for(lambda: daemon.state()["body_yaw"] > 0.3)
    with suffering(daemon, "freeze"):
        time.sleep(0.8)

    assert turning.result(60).body_yaw == 160
    assert np.all(np.abs(np.diff(daemon.targets()[1], axis=0)) <= LONGEST_LEAPS)


def test_it_does_not_snatch_the_robot_back_from_another_client(lively):
    daemon, body = lively
    with ReachyMini(
        port=daemon.port, connection_mode="localhost_only", media_backend="no_media"
    ) as other:
        other.goto_target(create_head_pose(yaw=120), body_yaw=np.radians(120), duration=2)
    assert not body.is_awake
    body.play(lambda held: gestures.nod(held, 1), threading.Event())

    assert daemon.state()["body_yaw"] == pytest.approx(np.radians(120), abs=0.1)
    assert np.abs(np.diff(daemon.targets()[1][:, 0])).max() <= LONGEST_LEAPS[0]


def test_targets_that_the_daemon_ignores_do_not_end_in_a_leap(lively):
    daemon, body = lively
    move = {"antennas": [0.1, 0.1], "duration": 1.0}
    httpx.post(f"http://{daemon.host}/api/move/goto", json=move).raise_for_status()
    with pytest.raises(RobotInUse, match="Another program"):
        body.play(lambda held: travel(held, Pose(body_yaw=160)), threading.Event())
    wait_for(lambda: not daemon.get("move/running"))

    assert body.play(lambda held: travel(held, Pose(body_yaw=90)), threading.Event()).body_yaw == 90
    assert np.all(np.abs(np.diff(daemon.targets()[1], axis=0)) <= LONGEST_LEAPS)


def test_a_robot_that_the_dashboard_puts_to_sleep_stays_down(lively):
    daemon, body = lively
    httpx.post(f"http://{daemon.host}/api/move/play/goto_sleep").raise_for_status()
    wait_for(lambda: not daemon.get("move/running"))

    assert (body.is_awake, body.was_lost, body.is_upright()) == (False, False, False)
    assert np.all(np.abs(np.diff(daemon.targets()[1], axis=0)) <= LONGEST_LEAPS)


def test_a_robot_is_reached_by_a_name_that_its_daemon_would_refuse(simulator, monkeypatch):
    monkeypatch.setattr(socket, "gethostbyname", {"reachy.lan": "127.0.0.1"}.__getitem__)
    address = Address("http", "reachy.lan", simulator.port)
    status = f"http://{simulator.host}/api/daemon/status"

    assert httpx.get(status, headers={"Host": "reachy.lan"}).is_client_error
    assert daemon_status(address)["state"] == "running"
    with closing(Robot(address)) as robot:
        robot.connect()
        assert robot.state()["daemon"]["state"] == "running"
