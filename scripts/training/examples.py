"""Reads the training sentences. Ours are all model-written and model-labelled."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from hey_reachy.evaluation.cases import built_in_cases
from hey_reachy.language.wording import plain

FOLDER = Path(__file__).parent
# The intents of SLURP and CLINC150 that a model can meet by itself. All others need a tool.
TALK_INTENTS = """qa_factoid qa_definition general_joke general_greet cooking_recipe cooking_query
are_you_a_bot calories cook_time definition do_you_have_pets food_last fun_fact goodbye greeting
how_old_are_you ingredient_substitution ingredients_list meal_suggestion meaning_of_life
measurement_conversion nutrition_info oil_change_how jump_start recipe spelling tell_joke thank_you
translate what_are_your_hobbies what_is_your_name where_are_you_from who_do_you_work_for
who_made_you plug_type improve_credit_score travel_suggestion yes no maybe what_can_i_ask_you"""
MIXED_INTENTS = "oos general_quirky quirky factoid query greet qa_maths calculator"
SHORT_LABELS = {"look": "look_and_describe", "sensors": "query_iot_data"}


@dataclass(frozen=True)
class Part:
    """Some words of a request. Those with no label are to be ignored."""

    text: str
    label: str = ""
    detail: str = ""
    """A pose's way, or an emotion's name."""


def sections(name):
    """Each line of a file, with the [heading] above it. Any that is also held out is left out."""
    label, held_out = None, {plain(case.request) for case in built_in_cases("held_out")}
    for line in (FOLDER / name).read_text().splitlines():
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            label = heading[1]
        elif line and line[0] != "#" and plain(re.sub(r"\{[\w ]+:", "", line)) not in held_out:
            yield line, label


def device_names(file):
    """Each name, with the [heading] above it."""
    parts = re.split(r"(?m)^\[(\w+)\]$", file.read_text())[1:]
    for label, names in zip(parts[::2], parts[1::2], strict=True):
        yield from ((each.strip(), label) for each in re.split(r"[|\n]", names) if each.strip())


def requests():
    """The parts of each request in requests/, where a step is `{label detail: words}`."""
    for file in sorted(FOLDER.glob("requests/*.txt")):
        for line, _ in sections(file):
            yield [
                Part(ignored or words, SHORT_LABELS.get(label, label), detail)
                for label, detail, words, ignored in re.findall(
                    r"\{(\w+) ?(\w*): ([^{}]+)\}|([^{}]+)", line
                )
            ]


def for_other_assistants(text):
    """Each with `talk` or `other`. Only the even lines: the odd ones are for the benchmark."""
    clinc = [line.split("\t") for line in (text / "clinc_val.tsv").read_text().splitlines()[::2]]
    slurp = [line.split("\t") for line in (text / "slurp_devel.tsv").read_text().splitlines()[::2]]
    for sentence, intent in (*clinc, *((row[1], row[0]) for row in slurp)):
        if intent not in MIXED_INTENTS.split():
            yield sentence, "talk" if intent in TALK_INTENTS.split() else "other"
    for line in (text / "assist_en.jsonl").read_text().splitlines()[::2]:
        if not re.search("Get|Nevermind|Respond", (row := json.loads(line))["intent"]):
            yield row["text"], "other"
