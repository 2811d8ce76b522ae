"""Reads the training sentences. Ours are all model-written and model-labelled."""

import re
from dataclasses import dataclass
from pathlib import Path

from hey_reachy.evaluation.cases import built_in_cases
from hey_reachy.words.wording import plain

FOLDER = Path(__file__).parent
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
