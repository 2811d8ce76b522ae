"""Layered motion, on a virtual clock."""

import random

import numpy as np
import pytest
from reachy_mini.utils import create_head_pose

from hey_reachy.devices.body import gestures
from hey_reachy.devices.body.composer import SLEEPING, Composer, Influences
from hey_reachy.devices.body.dances import dance_move, dance_names
from hey_reachy.devices.body.reach import Reach
from hey_reachy.devices.robot.motors import TICK_SECONDS, TOP_SPEEDS, Motors, Target
from hey_reachy.devices.robot.moves import Pose, head_matrix, travel

STILL, FACE = Influences(), Influences(gaze=(30, -10))


@pytest.fixture
def composer():
    return Composer(Reach(), Target(Motors().angles_for(Pose()), Pose()))


def run(composer, seconds, influences=STILL):
    return [
        composer.tick(TICK_SECONDS, influences).pose for _ in range(round(seconds / TICK_SECONDS))
    ]


def test_breathing_is_small_and_fades_out(composer):
    heights = [pose.z for pose in run(composer, 10, Influences(breathing=True))]

    assert [min(heights), max(heights)] == pytest.approx([-3, 3], abs=0.1)
    assert run(composer, 1)[-1] == Pose()


def test_speech_wobbles_on_top_of_a_move(composer):
    composer.play(travel(Pose(), Pose(body_yaw=90), 2))

    poses = run(composer, 2, Influences(loudness=1))

    assert np.ptp([pose.pitch for pose in poses]) > 4
    assert poses[-1].body_yaw == pytest.approx(90, abs=0.1)


def test_a_face_is_met_without_overshoot_and_let_go(composer):
    yaws = [pose.yaw for pose in run(composer, 0.7, FACE)]

    assert yaws == sorted(yaws)
    assert 29 < yaws[-1] <= 30
    assert run(composer, 2)[-1] == Pose()


def test_it_nods_at_a_face_and_a_pose_wins_over_one_for_a_while(composer):
    run(composer, 2, FACE)

    composer.play(gestures.nod(composer.rest, 1))
    assert {round(pose.yaw) for pose in run(composer, 1, FACE)} == {30}
    composer.play(travel(composer.rest, Pose(yaw=-40), 1))
    assert run(composer, 8, FACE)[-1] == Pose(yaw=-40)
    assert run(composer, 5, FACE)[-1].yaw == pytest.approx(30)
    composer.play(travel(composer.rest, Pose(yaw=-40), 1))
    assert run(composer, 8, FACE)[-1] == Pose(yaw=-40)


def test_a_halted_dance_brakes_waits_and_eases_back(composer):
    composer.play(dance_move("dizzy_spin", 2), come_back=True)
    run(composer, 1.5)

    composer.halt()

    poses = run(composer, 1.5, Influences(breathing=True, gaze=(30, 0)))
    assert len(set(poses[4:])) == 1
    assert poses[4] != run(composer, 3)[-1] == Pose()


def test_a_halted_turn_stays_where_it_is(composer):
    composer.play(travel(Pose(), Pose(body_yaw=160), 4))
    run(composer, 2)

    composer.halt()

    assert run(composer, 5)[-1].body_yaw == pytest.approx(80, abs=5)


def test_it_lies_down_and_rises(composer):
    composer.lie_down()
    assert run(composer, 4, FACE)[-1] == SLEEPING
    composer.rise()
    assert run(composer, 2)[-1] == Pose()


def test_no_dance_or_interruption_leaves_the_reach_or_passes_the_speed_limit(composer):
    chance, reach, poses = random.Random(0), Reach(), [composer.target.pose]
    for name in dance_names() * 3:
        move = dance_move(name, 2)
        reach.check(move)
        face = (chance.uniform(-70, 70), chance.uniform(-50, 50))
        wanted = Influences(True, True, chance.random(), face)
        composer.play(move, come_back=True)
        poses += run(composer, chance.uniform(0, 1.5 * move.duration), wanted)
        composer.halt()
        poses += run(composer, chance.uniform(0, 2), wanted)

    assert all(map(reach.allows, poses))
    angles = [reach.motors.angles_for(pose) for pose in poses]
    assert np.all(np.abs(np.diff(angles, axis=0)) <= TOP_SPEEDS * TICK_SECONDS + 1e-4)


@pytest.mark.parametrize(("voice", "head", "body"), [(20, 20, 0), (-80, -30, -50), (None, 0, 0)])
def test_the_listening_cue_turns_to_the_voice(voice, head, body):
    cue = gestures.attend(Pose(pitch=20), voice)

    assert cue.at(cue.duration) == pytest.approx(Pose(yaw=head, body_yaw=body))


def test_our_head_matrix_is_the_sdks():
    theirs = create_head_pose(yaw=70) @ create_head_pose(5, -8, 12, 10, -20, 30, mm=True)

    assert head_matrix(Pose(5, -8, 12, 10, -20, 30, body_yaw=70)) == pytest.approx(theirs)
