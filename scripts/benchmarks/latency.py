"""From the last sample of speech to the first move or sound, beside a checkout and Assist."""

import argparse
import json
import tempfile
import tomllib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from hey_reachy.core.events import Stage
from hey_reachy.words.number_words import cardinal
from scripts.benchmarks import clips
from scripts.benchmarks.latency_chart import chart
from scripts.benchmarks.timed_assist import timed_assist
from scripts.benchmarks.timed_robot import AUDIBLE, timed_robot
from tests.support.product import CHECKOUT, test_models

KINDS = ("model", "move", "question", "change", "device")  # the model's come straight after `ready`
# 17d817a controls no devices, and Assist sets timers only for a satellite.
ROUNDS = (
    ("now", ("model", "move", "question", "change"), False),
    ("now", ("device",), True),
    ("before", ("model", "move", "question", "change"), False),
    ("assist", ("model", "move", "question", "device"), True),
)
CALL_PAUSE_SECONDS = 0.4


@dataclass(frozen=True)
class Spoken:
    text: str
    alone: np.ndarray
    with_call: np.ndarray


def spoken_requests(held_out, kind, count):
    """Every third follows the wake phrase in one breath."""
    written = tomllib.loads((Path(__file__).parent / "requests/timed.toml").read_text())[kind]
    texts = [written[n % len(written)].format(number=cardinal(11 + n)) for n in range(count)]
    speakers, pause = (
        clips.Speakers(test_models(), held_out),
        np.zeros(round(CALL_PAUSE_SECONDS * clips.RATE)),
    )
    ways = (texts, ["Hey Reechy!"] * count, [f"Hey Reechy {text}" for text in texts])
    for n, each in enumerate(zip(*map(speakers.saying, ways), strict=True)):
        alone, call, in_one_breath = (_until_its_last_sound(clip.samples) for clip in each)
        whole = np.concatenate([call, pause, alone]) if n % 3 else in_one_breath
        yield Spoken(texts[n], alone, np.pad(whole, clips.RATE // 4))


def _until_its_last_sound(samples):
    return samples[: np.flatnonzero(np.abs(samples) > 2 * AUDIBLE)[-1] + 1]


def figures_of(results):
    seconds = [each for each, _ in results]
    median, slow = np.percentile(seconds, [50, 95]).round(3)
    # Of the middle half of the requests, so that the stages add up to about the median.
    ranked = sorted(results, key=lambda each: each[0])
    middle = [
        wake.get("stages_ms", {})
        for _, wake in ranked[len(ranked) // 4 : len(ranked) - len(ranked) // 4]
    ]
    stages = {stage: round(np.mean([each.get(stage, 0) for each in middle])) for stage in Stage}
    figures = {"count": len(seconds), "median": median, "p95": slow, "first": round(seconds[0], 3)}
    return figures | {"stages_ms": {stage: ms for stage, ms in stages.items() if ms}}


def measured(system, kind, spoken):
    results = []
    for clip in spoken:
        if result := system.measure(kind, clip):
            results.append(result)
        seconds, wake = result or (np.nan, {})
        told = (wake.get(key) for key in ("request", "reply", "model_calls", "stages_ms"))
        print(f"  {seconds:.2f} s {clip.text}", *filter(None, told), sep=" | ", flush=True)
    return figures_of(results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="a checkout to compare with")
    parser.add_argument("--systems", nargs="+", default=("now", "before", "assist"))
    parser.add_argument("--only", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--count", type=int, default=36, help="requests of each kind")
    parser.add_argument(
        "--tuning", action="store_true", help="use the voices that are not held out"
    )
    parser.add_argument("--chart", type=Path, help="where to draw the stages, as SVG")
    chosen = parser.parse_args()
    systems = {
        "now": partial(timed_robot, checkout=CHECKOUT),
        "before": partial(timed_robot, checkout=chosen.baseline),
        "assist": timed_assist,
    }
    requests = {k: [*spoken_requests(not chosen.tuning, k, chosen.count)] for k in chosen.only}
    figures = {name: {} for name in chosen.systems}
    for name, kinds, has_home in ROUNDS:
        if name not in figures or not (kinds := [each for each in kinds if each in requests]):
            continue
        with (
            tempfile.TemporaryDirectory() as folder,
            systems[name](Path(folder), has_home=has_home) as system,
        ):
            for kind in kinds:
                figures[name][kind] = measured(system, kind, requests[kind])
                print(name, kind, json.dumps(figures[name][kind]), flush=True)
            if not has_home:
                print(name, "while it listens and breathes:", system.idle_cost(), flush=True)
    if chosen.chart:
        chosen.chart.write_text(chart(figures))


if __name__ == "__main__":
    main()
