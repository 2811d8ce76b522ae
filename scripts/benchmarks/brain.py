"""Our brain beside the plain agent loop, on the same model and the same held-out requests."""

import argparse
import json
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import mean, median
from types import SimpleNamespace

import cv2
import numpy as np

from hey_reachy.abilities.emotions.picker import EmotionPicker
from hey_reachy.core.events import ToolUse
from hey_reachy.devices.body.skills import BodySkills
from hey_reachy.features import FEATURES
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from hey_reachy.skills.built_in import defaults_of
from hey_reachy.wiring.app import built_in_traits
from hey_reachy.words.sentence_encoder import SentenceEncoder
from tests.support.planning import Planning
from tests.support.product import Product, test_models
from tests.support.scripted_model import ScriptedModel
from tests.support.services import Ollama, Simulator
from tests.support.tuning import cases_named

PLAIN_LOOP = {"REFLEXES": 0, "TOOL_CALLING": "native", "END_TURN_EARLY": 0}
SECTIONS = ("emotions", "requests", "overhead")
ACTIONS = [
    name for name, each in built_in_traits(FEATURES).items() if each.effect in ("moves", "shows")
]


def emotions(chosen, product):
    sides = json.loads((chosen.data / "move_sides.json").read_text())
    labels = (chosen.data / "text/goemotions_labels.txt").read_text().split()
    moves = [file.stem for file in chosen.emotions.glob("*.json")]
    feelings = EmotionPicker(moves, SentenceEncoder(test_models() / ENCODER_NAME))
    right, used, seconds = {side: [] for side in sides}, set(), []
    for line in (chosen.data / "text/goemotions_dev.tsv").read_text().splitlines():
        sentence, numbers, _ = line.split("\t")
        for side, members in sides.items():
            if numbers.isdigit() and labels[int(numbers)] in members["labels"]:
                began = time.perf_counter()
                move = feelings.suiting(sentence)
                seconds.append(time.perf_counter() - began)
                used.add(move)
                right[side].append(move.rstrip("0123456789") in members["moves"])
    share = mean(map(mean, right.values()))
    print(f"right side on {len(seconds)} sentences: {share:.1%}, over {len(used)} moves,", end=" ")
    print(f"in {median(seconds) * 1000:.1f} ms")


def requests(chosen, product):
    cases = cases_named("tuning" if chosen.tuning else "held_out")
    with ExitStack() as stack:
        eyes = stack.enter_context(closing(ScriptedModel()))
        ollama = stack.enter_context(closing(Ollama())).start()
        robot = stack.enter_context(closing(Simulator())).start()
        cv2.imwrite(product.folder / "view.png", np.full((48, 64, 3), 128, np.uint8))
        product.settings |= {
            "OLLAMA_HOST": ollama.url,
            "REACHY_HOST": robot.host,
            "AUDIO_OUT": "./replies",
        }
        product.settings |= {"REACHY_CAMERA": "view.png", "COSMOS_URL": eyes.url}
        ours = run("ours", cases, product, {})
        if chosen.every:
            shared = cases[:: chosen.every]
            plain = run("plain loop", shared, product, PLAIN_LOOP)
            summarise("ours on the same", {case: ours[case] for case in shared})
            compare(ours, plain, [file.stem for file in chosen.emotions.glob("*.json")])


def overhead(chosen, product):
    """Small talk with no speaker, so that Piper's time is left out."""
    with closing(Ollama().start()) as ollama, closing(Simulator().start()) as robot:
        settings = {"OLLAMA_HOST": ollama.url, "REACHY_HOST": robot.host, "AUDIO_OUT": "none"}
        running = product.start(REACHY_CAMERA="none", **settings)
        running.ask("Tell me something nice.")
        talk = [case.request for case in cases_named("held_out") if case.kind == "talk"]
        wakes = [wake for wake in map(running.ask, talk) if wake["model_calls"]]
        running.interrupt()
    share = median(1 - wake["model_ms"] / wake["wall_ms"] for wake in wakes)
    print(f"time outside the model, with no speech, in {len(wakes)} wakes: {share:.1%}")


def run(name, cases, product, settings):
    running = product.start(**settings)
    running.ask("Tell me something nice.")  # both start with a loaded model and a cached prefix
    tools = [getattr(BodySkills, name) for name in BodySkills.declared()]
    defaults = {tool.tool_name: defaults_of(tool) for tool in tools}
    wakes = {}
    for case in cases:
        wake = wakes[case] = SimpleNamespace(**running.ask(case.request))
        wake.tools = [ToolUse(**use) for use in wake.tools]
        wake.right = case.is_met(wake, defaults)
    running.interrupt()
    summarise(name, wakes)
    return wakes


def summarise(name, wakes):
    groups = {case.kind: [w for c, w in wakes.items() if c.kind == case.kind] for case in wakes}
    asked = [wake for wake in wakes.values() if wake.model_calls]
    for kind, group in {**groups, "reached the model": asked, "all": list(wakes.values())}.items():
        print(f"{name}, {kind}: {sum(wake.right for wake in group)} of {len(group)} right")
    print(f"{name}:", dict(Counter(wake.outcome for wake in wakes.values())), end=", ")
    print(f"{mean(wake.model_calls for wake in wakes.values()):.2f} model calls a wake", flush=True)
    # Moves take the time that they take, so only wakes without one show our own share.
    # A wake's end is the moment when its reply has been synthesised.
    talk = [wake for wake in asked if not wake.tools and wake.first_audio_ms]
    shares = [1 - wake.model_ms / wake.wall_ms for wake in talk]
    print(f"{name}: time outside the model, speech included: {median(shares or [0]):.1%}")


def compare(ours, plain, moves):
    def moved(wake):
        return bool(wake.tools) and wake.tools[0].name in ACTIONS

    with tempfile.TemporaryDirectory() as folder:
        sentences = Planning(Path(folder), moves=moves).sentences
    reflexes = {case for case in plain if sentences.matches(case.request)}
    both = {case for case in plain if moved(ours[case]) and moved(plain[case])}
    spoken = {case for case in plain if case.kind in ("talk", "impossible", "sensors", "vision")}
    measures = {
        "first move, plain commands": ("first_action_ms", both & reflexes),
        "first move, others": ("first_action_ms", both - reflexes),
        "first audio, spoken answers": ("first_audio_ms", spoken),
        "first audio, small talk": ("first_audio_ms", {c for c in spoken if c.kind == "talk"}),
    }
    for name, (field, cases) in measures.items():
        pairs = [(getattr(ours[case], field), getattr(plain[case], field)) for case in cases]
        if pairs := [pair for pair in pairs if None not in pair]:
            we, they = map(median, zip(*pairs, strict=True))
            print(f"{name}, {len(pairs)} cases: {we:.0f} ms against {they:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with text/ and move_sides.json")
    parser.add_argument("emotions", type=Path, help="Pollen's move library")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--every", type=int, default=1, help="the plain loop gets every nth case")
    parser.add_argument("--tuning", action="store_true", help="use the cases that are not held out")
    chosen = parser.parse_args()
    settings = {"EMOTIONS_DIR": chosen.emotions.resolve(), "SESSION_MEMORY": 0}
    with tempfile.TemporaryDirectory() as folder, closing(Product(folder, **settings)) as product:
        product.command("lake", "demo")
        for section in chosen.only:
            globals()[section](chosen, product)


if __name__ == "__main__":
    main()
