"""Requests done right, from sound to deed, beside the `hear` command of an earlier checkout."""

import argparse
import json
import os
import random
import tempfile
from collections import Counter
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Literal

from strands import tool

from hey_reachy.devices.ears.listener import build_listener, calls_in
from hey_reachy.devices.ears.settings import EarSettings
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from hey_reachy.pipeline.queue.request import Task
from hey_reachy.pipeline.understanding.doubts import gist
from hey_reachy.pipeline.understanding.routing import Router, plan_for
from hey_reachy.skills.plan import Ask, Call
from hey_reachy.wiring.openings import Feelings
from scripts.benchmarks import acoustics, clips
from scripts.benchmarks.ears import blocks_of, installed
from scripts.benchmarks.rooms import earlier
from scripts.training.reader.corpora import rows_of
from tests.support.planning import Planning
from tests.support.product import test_models

PHRASE = "computer"
SECTIONS = ("requests", "coffee")
ORDER_VALUES = {
    "coffeeDrink": "drink",
    "size": "size",
    "roast": "roast",
    "numberOfShots": "shots",
    "milkAmount": "milk",
    "sugarAmount": "sugar",
}


def coffee_tool(labels):
    """Its choices are all the values that the recordings' labels have."""

    def choices(name):
        return Literal[tuple(sorted({each[name] for each in labels.values() if name in each}))]

    @tool
    def make_coffee(
        drink: choices("coffeeDrink"),
        size: choices("size") | None = None,
        roast: choices("roast") | None = None,
        shots: choices("numberOfShots") | None = None,
        milk: choices("milkAmount") | None = None,
        sugar: choices("sugarAmount") | None = None,
    ) -> str:
        """Make a coffee drink."""
        return "It is on its way."

    return make_coffee


def essence(call):
    """What it would do. Spelling, spaces and small words make no difference."""
    return call.tool, sorted((name, gist(each)) for name, each in call.arguments.items())


class Judged:
    """Both listeners' words go to today's planner."""

    def __init__(self, folder, tools=()):
        self.planning = Planning(folder, test_models() / ENCODER_NAME, tools)
        self._router = Router("play emotion", Feelings(), lambda: self.planning.planner)
        self.typed = cache(lambda text: self._deed(self._steps(text, ())))

    def outcome(self, wanted, words):
        """`words` are None if the wake phrase was not found."""
        if words is None or words.is_unsure:
            return "asked" if words else "no wake"
        steps = self._steps(words.text, words.rivals)
        if (done := self._deed(steps)) == wanted:
            return "right"
        if done:
            calls = (each for each in steps if isinstance(each, Call))
            is_harmless = all(self.planning.skills[e.tool].effect == "reads" for e in calls)
            return "another answer" if is_harmless else "wrong deed"
        return "asked" if any(isinstance(each, Ask) for each in steps) else "no deed"

    def _steps(self, text, rivals):
        _, task = self._router.heard(text, rivals)
        planning = self.planning
        is_a_task = isinstance(task, Task)
        return plan_for(task, planning.situation, planning.planner).steps if is_a_task else ()

    def _deed(self, steps):
        return [essence(each) for each in steps if isinstance(each, Call)]


class Benchmark:
    def __init__(self, data, held_out, folder, count):
        self._data, self._held_out, self._folder, self._count = data, held_out, folder, count
        self.rooms = acoustics.Rooms(data, held_out, ())
        self._calls = clips.recordings(data / "wake" / PHRASE, True)[held_out::2][:12]

    def requests(self):
        """People's sentences that lead to a call when they are typed, in synthetic voices."""
        judged = Judged(self._folder)
        rows = rows_of(self._data, "topv2_dev")[self._held_out :: 2]
        timers = [e["text"] for e in rows if e["domain"] in ("alarm", "timer", "reminder")]
        sources = [timers, *clips.written_requests(self._data, self._held_out, 2000)]
        random.Random(0).shuffle(timers)
        shares = (self._count * 2 // 5, self._count // 5, self._count * 2 // 5)
        chosen = (islice(filter(judged.typed, e), n) for e, n in zip(sources, shares, strict=True))
        texts = [text for each in chosen for text in each]
        random.Random(0).shuffle(texts)
        spoken = clips.after_calls(clips.Speakers(test_models(), True).saying(texts), self._calls)
        return judged, spoken, list(map(judged.typed, texts)), ("close", "across", "talk")

    def coffee(self):
        """Real people's orders, for a tool and words that no fit has met."""
        labels = json.loads((self._data / "background/order_labels.json").read_text())
        orders = clips.recordings(self._data / "background/orders", self._held_out)
        orders = orders[: self._count // 2]
        values = ({ORDER_VALUES[k]: e for k, e in labels[clip.name].items()} for clip in orders)
        wanted = [[essence(Call("make_coffee", each))] for each in values]
        judged = Judged(self._folder, [coffee_tool(labels)])
        return judged, clips.after_calls(orders, self._calls), wanted, ("close", "kitchen")


def ours(names):
    settings, assets = installed(wake_phrase=PHRASE)
    listener = build_listener(assets, settings[EarSettings], names)
    return lambda _, spoken: [
        [heard for _, heard in calls_in(blocks_of(clip.samples), listener)] for clip in spoken
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with wake/, background/ and corpora/")
    parser.add_argument("--baseline", type=Path, help="a checkout to compare with")
    parser.add_argument("--every", type=int, default=1, help="the baseline gets every nth clip")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--count", type=int, default=200, help="requests, and twice the orders")
    parser.add_argument("--tuning", action="store_true", help="use the half that is not held out")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REACHY_DATA_DIR"] = folder  # so that nothing of the developer's is used
        benchmark = Benchmark(chosen.data, not chosen.tuning, Path(folder), chosen.count)
        for section in chosen.only:
            judged, spoken, wanted, conditions = getattr(benchmark, section)()
            listeners = {"now": (ours(judged.planning.toolbox.names), 1)}
            if chosen.baseline:
                listeners["before"] = earlier(chosen.baseline), chosen.every
            for where in conditions:
                in_a_room = benchmark.rooms.heard(spoken, where)
                for name, (hear, every) in listeners.items():
                    heard = (e[0].words if e else None for e in hear(PHRASE, in_a_room[::every]))
                    counts = Counter(map(judged.outcome, wanted[::every], heard))
                    print(
                        f"{section}, {where}, {name}, of {counts.total()}:",
                        dict(counts),
                        flush=True,
                    )


if __name__ == "__main__":
    main()
