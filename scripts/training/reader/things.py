"""Makes up the timers, lists and devices that exist while a sentence is said."""

from collections import Counter
from dataclasses import replace

from hey_reachy.words.wording import content_words, plain_words, stem
from scripts.training.reader.labelled import UNSURE
from scripts.training.reader.variations import sometimes

# For each of the reader's kinds: how often a skill's values are there already.
THERE = (
    {"list_timers": 0.75, "cancel_timer": 0.75, "change_timer": 0.75, "set_timer": 0.1},
    {"read_list": 0.7, "tick_off_list": 0.8, "remove_from_list": 0.8, "clear_list": 0.8},
    {"control_home": 0.65, "check_home": 0.65},
)
BY_CHANCE = (0.1, 0.15, 0.5)
"""How often a usual name of that kind is there, though the sentence is not about it."""
USUAL_FROM = (2, 2, 150)  # times that it was drawn


class Things:
    def __init__(self, examples):
        steps = [step for each in examples for step in each.steps]
        self._usual = []
        for skills, least in zip(THERE, USUAL_FROM, strict=True):
            counts = Counter(
                word for e in steps if e.skill in skills for word in content_words(_names_in(e))
            )
            self._usual.append({word for word, count in counts.items() if count >= least})

    def given_to(self, example):
        things = []
        for skills, usual, chance in zip(THERE, self._usual, BY_CHANCE, strict=True):
            words = [e for e in plain_words(example.text) if stem(e) in usual and sometimes(chance)]
            for step in example.steps:
                if sometimes(skills.get(step.skill, 0)):
                    is_unlabelled = UNSURE in dict(step.pieces)
                    words += [e for e in plain_words(step.text) if stem(e) in usual] * is_unlabelled
                    words += [e for e in plain_words(_names_in(step)) if sometimes(0.85)]
                elif step.skill == "add_to_list" and "read_list" in skills and sometimes(0.6):
                    words += [text for role, text in step.pieces if role == "name"]
            things.append(" ".join(words))
        return replace(example, things=tuple(things))


def _names_in(step):
    return " ".join(text for role, text in step.pieces if role in ("name", "text", "place"))
