"""Safety, judged on the targets that the daemon's own code gives the nine motors."""

import random
from importlib.resources import files
from xml.etree import ElementTree

import numpy as np
import pytest
from reachy_mini.daemon.backend.mockup_sim.backend import MockupSimBackend
from reachy_mini.daemon.commands import CommandServer

from hey_reachy.abilities.emotions.library import builtin_moves
from hey_reachy.devices.body import gestures
from hey_reachy.devices.body.composer import SLEEPING, Composer, Influences
from hey_reachy.devices.body.dances import dance_move, dance_names
from hey_reachy.devices.body.reach import Reach
from hey_reachy.devices.robot.motors import HIGHEST, LOWEST, NAMES, TICK_SECONDS, TOP_SPEEDS, Target
from hey_reachy.devices.robot.moves import Move, Pose, travel

ROUNDING = 2e-4  # radians


def test_the_limits_are_the_sdks():
    urdf = files("reachy_mini") / "descriptions/reachy_mini/urdf/robot.urdf"
    joints = ElementTree.fromstring(urdf.read_text()).iter("joint")
    limits = {joint.get("name"): joint.find("limit") for joint in joints}

    def of_each_motor(key):
        return [float(limits[name].get(key)) for name in ("yaw_body", *NAMES[1:])]

    assert of_each_motor("lower") == pytest.approx(LOWEST, abs=1e-4)
    assert of_each_motor("upper") == pytest.approx(HIGHEST, abs=1e-4)
    assert all(of_each_motor("velocity") >= TOP_SPEEDS)


class Rig:
    """The composer, and behind it the daemon's handling of commands, on a virtual clock."""

    def __init__(self, is_automatic):
        self.reach, self.is_automatic = Reach(), is_automatic
        self.daemon = MockupSimBackend(use_audio=False)
        self.commands = CommandServer(self.daemon)
        self.wanted = Influences()
        self.connect(SLEEPING)

    def connect(self, pose):
        """To a robot that someone, or gravity, has left in this pose."""
        self.angles = self.reach.motors.angles_for(pose)
        self.composer = Composer(self.reach, Target(self.angles, pose))
        self.composer.rise()

    def run(self, seconds, tick_seconds=TICK_SECONDS):
        for _ in range(round(seconds / tick_seconds)):
            target = self.composer.tick(tick_seconds, self.wanted)
            self.daemon.set_automatic_body_yaw(self.is_automatic())
            for command in self.reach.motors.commands_for(target):
                self.commands.process_command(command, lambda _: None)
            if self.daemon.ik_required:
                self.daemon.update_target_head_joints_from_ik()
            self._judge()

    def _judge(self):
        daemon, before = self.daemon, self.angles
        self.angles = np.append(
            daemon.target_head_joint_positions, daemon.target_antenna_joint_positions
        )
        assert all(abs(self.angles - before) <= TOP_SPEEDS * TICK_SECONDS + ROUNDING)
        # A motor that was left outside its range may only come back.
        assert all(self.angles >= np.minimum(LOWEST, before) - ROUNDING)
        assert all(self.angles <= np.maximum(HIGHEST, before) + ROUNDING)


def any_pose(chance):
    most = (30, 30, 30, 45, 45, 80, 200, 200, 175)
    pose = Pose(*(chance.uniform(-each, each) for each in most))
    return pose._replace(body_yaw=chance.choice([pose.body_yaw, 160, -160]))


def any_move(chance, held):
    jumps = np.array([any_pose(chance) for _ in range(6)])
    plans = [
        lambda: travel(held, any_pose(chance), 0.2),
        lambda: travel(held, held._replace(body_yaw=chance.choice([160, -160])), 0.2),
        lambda: Move(np.arange(6) * 0.1, jumps, eased=False),  # a recording full of glitches
        lambda: chance.choice([gestures.nod, gestures.shake_head, gestures.wiggle_antennas])(
            held, 2
        ),
        lambda: chance.choice([gestures.look_around, gestures.sweep])(held),
        lambda: gestures.attend(held, chance.uniform(-150, 150)),
        lambda: chance.choice([*builtin_moves().values()]).facing_as(held),
        lambda: dance_move(chance.choice(dance_names()), 1).facing_as(held),
    ]
    return chance.choice(plans)()


@pytest.mark.parametrize("automatic_body_yaw", ["on", "off", "flickering"])
def test_no_mix_of_moves_layers_stops_sleeps_and_reconnections_strains_a_motor(automatic_body_yaw):
    chance = random.Random(automatic_body_yaw)
    share_on = {"on": 1, "off": 0, "flickering": 0.5}[automatic_body_yaw]
    rig, headings = Rig(lambda: chance.random() < share_on), []
    for _ in range(70):
        face = (chance.uniform(-90, 90), chance.uniform(-50, 50))
        rig.wanted = Influences(
            True, chance.random() < 0.3, chance.random(), chance.choice([face, None])
        )
        composer = rig.composer
        match chance.choices(["move", "stop", "sleep", "rise", "reconnect"], [7, 2, 1, 1, 1])[0]:
            case "move":
                composer.play(any_move(chance, composer.rest), come_back=chance.random() < 0.3)
            case "stop":
                composer.halt()
            case "sleep":
                composer.lie_down()
            case "rise":
                composer.rise()
            case "reconnect":
                left = any_pose(chance)
                rig.connect(Pose(*rig.reach.nearest(Pose(*left[:6]))[:6], body_yaw=left.body_yaw))
        rig.run(chance.uniform(0.1, 3), chance.choice([TICK_SECONDS, TICK_SECONDS, 0.04]))
        headings.append(abs(np.degrees(rig.angles[0])))
    assert max(headings) > 155


@pytest.mark.parametrize("side", [1, -1])
def test_a_robot_that_has_turned_around_looks_around_and_keeps_its_heading(side):
    rig = Rig(lambda: True)
    rig.run(3)
    for plan in (lambda held: travel(held, Pose(body_yaw=side * 160)), gestures.look_around):
        rig.reach.check(move := plan(rig.composer.rest))
        rig.composer.play(move)
        rig.run(move.duration + 0.5)
    rig.wanted = Influences(gaze=(side * 60, 0))
    rig.run(2)
    assert rig.composer.target.pose == Pose(yaw=side * 15, body_yaw=side * 160)


def test_a_robot_that_was_left_past_the_solvers_wrap_comes_back_gently():
    rig = Rig(lambda: True)
    rig.connect(Pose(yaw=45, body_yaw=170))
    rig.run(3)
    assert rig.composer.target.pose == Pose(body_yaw=160)
