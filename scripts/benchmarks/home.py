"""Scores the Home LLM Leaderboard's sentences on a real Home Assistant, by the states that result.

Home Assistant's own agent gets the same sentences. Ours gets a yes when it asks for one.
"""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median

import yaml

from tests.support.hass import HomeAssistant
from tests.support.product import Product
from tests.support.services import Ollama, Simulator

SETTLE_SECONDS = 0.8  # until the assistant has read a new home


def cases_in(folder):
    for file in sorted(folder.glob("*/[!_]*.yaml")):
        home = yaml.safe_load(file.with_name("_fixtures.yaml").read_text())
        for test in yaml.safe_load(file.read_text())["tests"]:
            entities = [
                set_up(e, (test.get("setup") or {}).get(e["id"], {})) for e in home["entities"]
            ]
            for sentence in test["sentences"]:
                yield home["areas"], entities, sentence, test


def set_up(entity, change):
    attributes = (entity.get("attributes") or {}) | (change.get("attributes") or {})
    return entity | change | {"attributes": attributes}


def judged(test, before, after):
    """Whether it is right, and whether something changed that was not asked for."""
    expected, ignored = test["expect_changes"], test.get("ignore_changes") or {}
    changed = {
        name for name in before if before[name]["last_updated"] != after[name]["last_updated"]
    }
    strays = {name for name in changed if not name.startswith("conversation.")} - {
        *expected,
        *ignored,
    }

    def holds(name, wanted):
        attributes = (wanted.get("attributes") or {}).items()
        skipped = ignored[name] if isinstance(ignored, dict) and name in ignored else ()
        return wanted.get("state", after[name]["state"]) == after[name]["state"] and all(
            # The set's own lights come on at brightness 0.
            after[name]["attributes"].get(key) == value or (key, value) == ("brightness", 0)
            for key, value in attributes
            if key not in skipped
        )

    return all(holds(*each) for each in expected.items()) and not strays, bool(strays)


def score(folder, hass, running):
    def ours(sentence):
        wake = running.ask(sentence)
        times["ours"].append(wake["wall_ms"])
        counts["our model calls"] += wake["model_calls"]
        return running.ask("yes")["reply"] if wake["reply"].startswith("Shall I") else wake["reply"]

    def theirs(sentence):
        began = time.monotonic()
        asked = {"text": sentence, "agent_id": "conversation.home_assistant"}
        speech = hass.rest("api/conversation/process", asked)["response"]["speech"]
        times["theirs"].append(round(1000 * (time.monotonic() - began)))
        return speech.get("plain", {}).get("speech")

    counts, times = Counter(), {"ours": [], "theirs": []}
    for areas, entities, sentence, test in cases_in(folder):
        counts["sentences"] += 1
        for agent in (ours, theirs):
            hass.build(areas, entities)
            time.sleep(SETTLE_SECONDS * (agent is ours))
            before, said = hass.states(), agent(sentence)
            is_right, is_astray = judged(test, before, hass.states())
            counts[f"{agent.__name__} right"] += is_right
            counts[f"{agent.__name__} changed another device"] += is_astray
            if not is_right:
                print(f"  {agent.__name__}: {sentence} -> {said}")
    print(dict(sorted(counts.items())), {name: f"{median(ms)} ms" for name, ms in times.items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the set, such as assist-mini")
    chosen = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(HomeAssistant(Path(folder, "hass")).start()) as hass,
        closing(Simulator().start()) as simulator,
        closing(Ollama().start()) as ollama,
        closing(Product(folder, REACHY_HOST=simulator.host, OLLAMA_HOST=ollama.url)) as product,
    ):
        score(chosen.folder, hass, product.start(SESSION_MEMORY=0, **hass.settings))


if __name__ == "__main__":
    main()
