"""The poses that the robot reaches in the SDK's MuJoCo simulator, beside those asked for."""

import argparse
import random
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from hey_reachy.abilities.emotions.library import load_emotions
from hey_reachy.core.addresses import Address
from hey_reachy.core.threads import in_background
from hey_reachy.devices.body import gestures
from hey_reachy.devices.body.dances import dance_move, dance_names
from hey_reachy.devices.body.motion import Body
from hey_reachy.devices.robot.connection import Robot
from hey_reachy.devices.robot.motors import HIGHEST, LOWEST, NAMES
from hey_reachy.devices.robot.moves import Pose, travel
from tests.support.product import Product, wakes_of
from tests.support.recordings import record
from tests.support.scripted_model import MODEL, ScriptedModel
from tests.support.services import WatchedSimulator

MUJOCO = ("--sim", "--headless")
LAGS = np.arange(0, 0.3, 0.01)  # seconds
GROUPS = {
    "head mm": slice(0, 3),
    "head °": slice(3, 6),
    "antennas °": slice(6, 8),
    "body °": slice(8, 9),
}
GESTURES = {
    "nod": lambda held: gestures.nod(held, 2),
    "shake_head": lambda held: gestures.shake_head(held, 2),
    "wiggle_antennas": lambda held: gestures.wiggle_antennas(held, 3),
    "look_around": gestures.look_around,
    "sweep_look": gestures.sweep,
    "move_head": lambda held: travel(held, Pose(roll=10, pitch=20, yaw=40), 1),
    "spin_body": lambda held: travel(held, Pose(body_yaw=160), 1.5),
    "look_around, turned": gestures.look_around,
    "spin_body, back": lambda held: travel(held, Pose(), 1.5),
}


def errors_of(plan, body, robot, *, come_back):
    """The usual delay, the errors once that is allowed for, and those at rest afterwards."""
    playing, rows = (
        in_background(lambda: body.play(plan, threading.Event(), come_back=come_back)),
        [],
    )
    while not playing.done():
        rows.append([now := time.monotonic(), *body.pose_at(now), *robot.pose()])
        time.sleep(0.01)
    time.sleep(0.5)
    at_rest = np.abs(np.subtract(playing.result(), robot.pose()))
    times, asked, reached = np.split(np.array(rows), [1, 10], axis=1)

    def errors(lag):
        earlier = [np.interp(times[:, 0] - lag, times[:, 0], axis) for axis in asked.T]
        return np.abs(reached - np.transpose(earlier))

    lag = min(LAGS, key=lambda each: errors(each).mean())
    return lag, errors(lag), at_rest


def moves(emotions, folder):
    chance = random.Random(0)
    kinds = {
        "gestures": GESTURES,
        "emotions": {
            name: emotions[name].move.facing_as for name in chance.sample(sorted(emotions), 10)
        },
        "dances": {name: dance_move(name, 1).facing_as for name in chance.sample(dance_names(), 5)},
    }
    with (
        closing(WatchedSimulator(folder, MUJOCO).start()) as daemon,
        closing(Robot(Address("http", "localhost", daemon.port))) as robot,
        closing(Body(robot)) as body,
    ):
        body.rouse()
        for kind, plans in kinds.items():
            found = [
                errors_of(plan, body, robot, come_back=kind != "gestures")
                for plan in plans.values()
            ]
            lags, moving, resting = zip(*found, strict=True)
            print(f"{kind} ({', '.join(plans)}): {np.median(lags) * 1000:.0f} ms behind")
            for group, axes in GROUPS.items():
                worst = np.concatenate(moving)[:, axes].max(axis=1)
                usual, most, rest = (
                    np.percentile(worst, 95),
                    worst.max(),
                    np.array(resting)[:, axes].max(),
                )
                print(f"  {group}: 95% within {usual:.1f}, at worst {most:.1f}, at rest {rest:.1f}")
    report_targets(daemon)


def turning_around(folder):
    call = record(folder / "call.wav", "Hey Reechy, turn around, then look around.")
    with closing(WatchedSimulator(folder).start()) as daemon, closing(ScriptedModel()) as model:
        product = Product(
            folder, REACHY_HOST=daemon.host, OLLAMA_HOST=model.url, OLLAMA_MODEL=MODEL
        )
        [wake] = wakes_of(product.command("run", "--json", "--audio", call))
    print(f"{wake['request']!r}: {wake['outcome']}")
    report_targets(daemon)


def report_targets(daemon):
    _, targets = daemon.targets()
    steps = np.degrees(np.abs(np.diff(targets, axis=0)).max(axis=0)).round(1).tolist()
    outside = ((targets < LOWEST - 1e-3) | (targets > HIGHEST + 1e-3)).any(axis=1).sum()
    print(f"The daemon's largest steps: {dict(zip(NAMES, steps, strict=True))}")
    print(f"Targets out of range: {outside} of {len(targets)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("emotions", type=Path, help="Pollen's move library")
    emotions = load_emotions(parser.parse_args().emotions)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        turning_around(Path(first))
        moves(emotions, Path(second))


if __name__ == "__main__":
    main()
