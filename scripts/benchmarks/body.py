"""Layered motion, face tracking and presence, on the SDK's simulator."""

import argparse
import json
import math
import random
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
import psutil

from hey_reachy.abilities.emotions.library import load_emotions
from hey_reachy.abilities.presence.watch import QUESTION, counts_in
from hey_reachy.cli.running import started, submit_typed
from hey_reachy.core.running import claim_robot
from hey_reachy.devices.body import gestures
from hey_reachy.devices.body.composer import Composer, Influences
from hey_reachy.devices.body.dances import dance_move, dance_names
from hey_reachy.devices.body.motion import Body
from hey_reachy.devices.body.reach import Reach
from hey_reachy.devices.ears.feature import the_voice_trigger
from hey_reachy.devices.eyes import camera
from hey_reachy.devices.eyes.vision_model import TransformersModel
from hey_reachy.devices.robot.motors import NAMES, TICK_SECONDS, Motors, Target
from hey_reachy.devices.robot.moves import Pose, travel
from hey_reachy.pipeline.wake.feature import the_primer
from hey_reachy.wiring.mode import Mode
from scripts.benchmarks.ears import blocks_of, installed
from tests.support.pictures import scene, write_video
from tests.support.product import CHECKOUT, Product, test_models
from tests.support.recordings import speech
from tests.support.scripted_model import MODEL, ScriptedModel
from tests.support.services import Ollama, Simulator

SECTIONS = ("moves", "plot", "ticks", "faces", "idling", "photos")
STOPS = (0, 25, -20, 10, -30, 0)  # degrees, at each of which a face stays for 2.5 s


def upright():
    return Composer(Reach(), Target(Motors().angles_for(Pose()), Pose()))


def run(composer, seconds, wanted):
    return [composer.tick(TICK_SECONDS, wanted).pose for _ in range(round(seconds / TICK_SECONDS))]


def moves(chosen, folder):
    recordings = [emotion.move for emotion in load_emotions(chosen.emotions).values()]
    everything = recordings + [dance_move(name, 1) for name in dance_names()]
    reach, chance, wanted = Reach(), random.Random(1), Influences(True, gaze=(25, -10))
    composer, poses, errors = upright(), [], []
    for move in everything:
        poses += run(composer, 2, wanted)
        composer.play(move, come_back=True)
        while composer.is_leading_in:
            poses += run(composer, TICK_SECONDS, wanted)
        played = run(composer, move.duration, wanted)
        meant = [move.at(TICK_SECONDS * (tick + 1)) for tick in range(len(played))]
        pairs = zip(played, meant, strict=True)
        errors.append([abs(np.subtract(a, b))[3:].max() for a, b in pairs if reach.nearest(b) == b])
        poses += played
    for _ in range(1000):
        face = (chance.uniform(-60, 60), chance.uniform(-40, 40))
        wanted = Influences(True, chance.random() < 0.5, chance.random(), face)
        composer.play(move := chance.choice(everything), come_back=True)
        poses += run(composer, chance.uniform(0, min(6, move.duration)), wanted)
        composer.halt()
        poses += run(composer, chance.uniform(0, 2), wanted)
    steps = np.abs(np.diff([reach.motors.angles_for(pose) for pose in poses], axis=0)).max(axis=0)
    print(
        f"{len(poses)} poses: {sum(not reach.allows(pose) for pose in poses)} out of reach,",
        end=" ",
    )
    print("largest steps:", dict(zip(NAMES, np.degrees(steps).round(1).tolist(), strict=True)))
    for kind, some in {
        "recordings": errors[: len(recordings)],
        "dances": errors[len(recordings) :],
    }.items():
        frames, always = np.concatenate(some), sum(max(each, default=0) <= 2 for each in some)
        print(
            f"{kind}: {always} of {len(some)} always within 2°,",
            end=" ",
        )
        print(f"{np.mean(frames <= 2):.2%} of frames, at worst {frames.max():.1f}°")


def plot(chosen, folder):
    from matplotlib import pyplot
    from reachy_mini.kinematics import AnalyticalKinematics

    from hey_reachy.devices.robot.moves import head_matrix

    composer, poses, marks = upright(), [], {}
    face = Influences(True, gaze=(25, -8))
    cheer = load_emotions(chosen.emotions)["cheerful1"].move
    stages = {
        "breathes": (3, Influences(True), None),
        "sees a face": (3, face, None),
        "nods": (2, face, lambda: composer.play(gestures.nod(composer.rest, 2))),
        "speaks": (2, Influences(True, loudness=0.8, gaze=face.gaze), None),
        "cheers": (cheer.duration + 2, face, lambda: composer.play(cheer, come_back=True)),
        "dances": (2, face, lambda: composer.play(dance_move("dizzy_spin", 2), come_back=True)),
        "is stopped": (5, face, composer.halt),
        "turns": (3, face, lambda: composer.play(travel(Pose(), Pose(body_yaw=40), 1.5))),
    }
    for name, (seconds, wanted, start) in stages.items():
        marks[name] = len(poses) * TICK_SECONDS
        if start:
            start()
        poses += run(composer, seconds, wanted)
    solver, times = AnalyticalKinematics(False), np.arange(len(poses)) * TICK_SECONDS
    neck = [np.degrees(solver.ik(head_matrix(pose._replace(body_yaw=0)))[1:]) for pose in poses]
    figure, (upper, lower) = pyplot.subplots(2, sharex=True, figsize=(11, 5), layout="constrained")
    upper.plot(times, neck, linewidth=1)
    lower.plot(times, np.array(poses)[:, 6:], linewidth=1, label=Pose._fields[6:])
    upper.set(ylabel="six neck servos, degrees")
    lower.set(ylabel="degrees", xlabel="seconds")
    lower.legend(loc="lower left", ncols=3)
    for name, at in marks.items():
        upper.text(at, 1.02, name, transform=upper.get_xaxis_transform())
        for axes in (upper, lower):
            axes.axvline(at, color="0.8", linewidth=0.6)
    figure.savefig(CHECKOUT / "docs/layered-motion.png", dpi=90)


@contextmanager
def in_this_process(folder, model_url, listens=False, **settings):
    with ExitStack() as stack:
        robot = stack.enter_context(closing(Simulator())).start()
        chosen, assets = installed(
            reachy_host=robot.host,
            ollama_host=model_url,
            reachy_data_dir=folder,
            mic_dev="none",
            **settings,
        )
        mode = Mode(stack.enter_context(claim_robot(assets.settings)), on_recordings=listens)
        running = stack.enter_context(started(chosen, assets, mode))
        running.whole.announce_ready()
        time.sleep(3)
        yield running, robot


def real_face(chosen):
    photo = cv2.imread(chosen.photos / "person/skimage_astronaut.png")
    return cv2.resize(photo[36:196, 144:304], (130, 130))


def bearing_at(seconds):
    """It takes half a second to get to each stop."""
    times = np.ravel([(3 * n + 0.5, 3 * n + 3) for n in range(len(STOPS))])
    return np.interp(seconds, times, np.repeat(STOPS, 2))


def face_video(chosen, folder):
    face = real_face(chosen)
    pictures = (scene((face, bearing_at(n / 30), 0)) for n in range(90 * len(STOPS)))
    return write_video(folder / "face.mp4", pictures, 30)


def ticks(chosen, folder):
    times, tick, done = [], Body._tick, threading.Event()
    call = blocks_of(speech("Hey Reechy, what is the tallest mountain in the world?"))
    settings = {"reachy_camera": str(face_video(chosen, folder)), "audio_out": f"{folder}/replies"}

    def timed(*arguments):
        tick(*arguments)
        times.append(time.monotonic())

    with ExitStack() as stack:
        stack.enter_context(patch.object(Body, "_tick", timed))
        ollama, eyes = stack.enter_context(closing(Ollama())).start(), ScriptedModel()
        running, _ = stack.enter_context(
            in_this_process(folder, ollama.url, listens=True, cosmos_url=eyes.url, **settings)
        )
        the_primer(running).prime(120)

        def transcribe():
            while not done.is_set():
                the_voice_trigger(running).listener.transcriber.words_in_recording(call)

        for name, work in {
            "at rest": lambda: time.sleep(1),
            "under load": lambda: submit_typed(running, ["Tell me about owls."]),
        }.items():
            times.clear()
            began = time.monotonic()
            while time.monotonic() - began < 30:
                work()
            late = np.abs(np.diff(times) - TICK_SECONDS)
            print(f"{name}: {np.mean(late <= 0.01):.2%} of {len(late)} ticks within 10 ms")
            if name == "at rest":
                threading.Thread(target=transcribe).start()
        done.set()


class OnTheHead:
    """A camera that turns with the simulator's head, and whose frames are 60 ms old."""

    on_head = True

    def __init__(self, face, robots, began):
        self._face, self._robots, self._began = face, robots, began

    def advance(self):
        head = self._robots[0].state() if self._robots else {"yaw": 0, "pitch": 0}
        left = bearing_at(time.monotonic() - self._began) - math.degrees(head["yaw"])
        self._view = (self._face, np.clip(left, -60, 60), -math.degrees(head["pitch"]))
        time.sleep(0.06)
        return True

    def picture(self):
        return scene(self._view)

    def close(self):
        pass


def faces(chosen, folder):
    video, real_feed, model = face_video(chosen, folder), camera.open_feed, ScriptedModel()
    settings = {"reachy_camera": str(video), "cosmos_url": model.url, "audio_out": "none"}
    for name in ("a video file", "a camera on the head"):
        starts, robots = [], []

        def open_feed(setting, file, began, fallback, name=name, starts=starts, robots=robots):
            starts.append(began)
            is_file = name == "a video file"
            return (
                real_feed(setting, file, began, fallback)
                if is_file
                else OnTheHead(real_face(chosen), robots, began)
            )

        with (
            patch.object(camera, "open_feed", open_feed),
            in_this_process(folder, model.url, ollama_model=MODEL, **settings) as (_, robot),
        ):
            robots.append(robot)
            track = []
            while (seconds := time.monotonic() - starts[0]) < 3 * len(STOPS):
                track.append((seconds, math.degrees(robot.state()["yaw"])))
                time.sleep(0.02)
        times, yaws = np.transpose(track)
        settled, swings = [], []
        for number, stop in list(enumerate(STOPS))[1:]:
            after = (times > 3 * number + 0.5) & (times < 3 * number + 3)
            off = times[after & (abs(yaws - stop) > 5)]
            settled.append(off.max(initial=3 * number + 0.5) - 3 * number - 0.5)
            swings.append(np.ptp(yaws[after & (times > 3 * number + 1.5)]))
        print(
            f"{name}: within 5° after at most {max(settled):.2f} s, then moves {max(swings):.1f}°"
        )


def idling(chosen, folder):
    def share_of_a_core(running, seconds):
        process = psutil.Process(running.process.pid)
        return f"{process.cpu_percent(seconds):.1f}%, {process.memory_info().rss / 1e6:.0f} MB"

    with closing(Simulator()) as robot, closing(ScriptedModel()) as model:
        settings = {
            "REACHY_HOST": robot.start().host,
            "OLLAMA_HOST": model.url,
            "OLLAMA_MODEL": MODEL,
        }
        with closing(Product(folder, COSMOS_URL=model.url, **settings)) as product:
            video = face_video(chosen, folder)
            for checkout in filter(None, (chosen.baseline, CHECKOUT)):
                running = product.start(REACHY_CAMERA=video, PYTHONPATH=checkout / "src")
                time.sleep(4)
                print(checkout.name, "breathing and tracking:", share_of_a_core(running, 18))
                running.ask("go to sleep")
                time.sleep(4)
                print(checkout.name, "asleep:", share_of_a_core(running, 10))
                running.interrupt()
            room, noise = (
                cv2.imread(chosen.photos / "neither/coco_403353.jpg"),
                np.random.default_rng(0),
            )
            room = cv2.resize(room, scene().shape[1::-1])
            grainy = (
                np.clip(room + noise.normal(0, 6, room.shape), 0, 255).astype(np.uint8)
                for _ in range(100)
            )
            still = write_video(folder / "still.mp4", grainy)
            product.start(REACHY_CAMERA=still, IDLE_WATCH=1, IDLE_INTERVAL=0.25)
            time.sleep(60 * (0.25 + 1 / 15))
            print("model runs in 60 glances at a still scene:", model.requests.count("/look"))


def photos(chosen, folder):
    from PIL import Image

    model, right = TransformersModel(str(test_models() / "SmolVLM-500M-Instruct")), []
    for label in json.loads((chosen.photos / "labels.json").read_text()):
        began, photo = time.monotonic(), Image.open(chosen.photos / label["file"]).convert("RGB")
        counts = counts_in(answer := model.answer(QUESTION, photo, 96, threading.Event()))
        right.append((counts["human"] > 0, counts["cat"] > 0) == (label["person"], label["cat"]))
        print(f"{right[-1]}, {time.monotonic() - began:.0f} s: {answer}", flush=True)
    print(f"presence: {sum(right)} of {len(right)} right")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="the folder with labels.json")
    parser.add_argument("emotions", type=Path, help="Pollen's move library")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--baseline", type=Path, help="a checkout, for the cost of idling")
    chosen = parser.parse_args()
    for section in chosen.only:
        with tempfile.TemporaryDirectory() as folder:
            globals()[section](chosen, Path(folder))


if __name__ == "__main__":
    main()
