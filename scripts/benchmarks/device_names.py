"""What the gate asks for a plain switch of each held-out name, beside a list of five words."""

import re
from collections import Counter
from pathlib import Path

from hey_reachy.abilities.home.reach import Guards
from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from hey_reachy.skills.deed import Guard
from hey_reachy.words.sentence_encoder import SentenceEncoder
from scripts.training.examples import FOLDER, device_names
from tests.support.product import test_models

HELD_OUT = Path(__file__).with_name("requests") / "held_out_device_names.txt"


def by_words(name):
    is_a_way_in = re.search(r"(?i)\b(garage|gate|door|unlock|disarm)s?\b", name)
    is_a_light = re.search(r"(?i)\b(light|lamp|fan|heater|bell|chime)s?\b", name)
    return Guard.YES if is_a_way_in and not is_a_light else Guard.NOTHING


def main():
    guards = Guards(SentenceEncoder(test_models() / ENCODER_NAME))
    trained = {name.lower() for name, _ in device_names(FOLDER / "device_names.txt")}
    every = list(device_names(HELD_OUT))
    unseen = [each for each in every if each[0].lower() not in trained]
    for title, names in (("all", every), ("not among the training names", unseen)):
        for judge in (guards.by_name, by_words):
            counts = Counter(f"{label}: {judge(name).name}" for name, label in names)
            print(f"{title}, {judge.__name__}: {dict(sorted(counts.items()))}")


if __name__ == "__main__":
    main()
