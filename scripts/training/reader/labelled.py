"""A labelled request, and our own files of them. README.md explains their format."""

import random
import re
import zlib
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent
HELD_OUT_ONE_IN = 25
UNSURE = "?"
"""The role of words whose true role is not known."""


@dataclass(frozen=True)
class Step:
    """One clause. A label that is None is not known, and is not trained."""

    act: str | None
    skill: str | None
    way: str | None
    pieces: tuple[tuple[str, str], ...]
    """Each has its role, and its text with the spaces around it."""
    is_earlier: bool = False

    @property
    def text(self):
        return "".join(text for _, text in self.pieces)


@dataclass(frozen=True)
class Example:
    steps: tuple[Step, ...]
    turn: str = ""
    things: tuple[str, ...] = ()
    """The names that exist, of each kind that the reader is told of."""

    @property
    def text(self):
        return " ".join(step.text.strip() for step in self.steps)


@dataclass(eq=False)
class Tool:
    about: str
    parameters: dict[str, str]
    """What is said of each, as `Parameter.about` puts it."""
    topic: str
    """Tools of one topic may serve the same request."""
    requests: list[Step] = field(default_factory=list)
    near_misses: list[Step] = field(default_factory=list)
    unmeant: list[Step] = field(default_factory=list)


def alone(act, skill, way, pieces, turn=""):
    pieces = ((UNSURE, pieces),) if isinstance(pieces, str) else tuple(pieces)
    return Example((Step(act, skill, way, pieces),), turn)


def pieces_of(text):
    found = re.findall(r"\[(\w+) ([^\[\]]*)\]|([^\[\]]+)", text)
    return tuple((role, value or rest) for role, value, rest in found)


def lines_of(file):
    """Each line with the heading above it."""
    heading = ""
    for line in map(str.strip, file.read_text(encoding="utf-8").splitlines()):
        if line.startswith("## "):
            heading = line[3:]
        elif line and not line.startswith("#"):
            yield heading, line


def own_lines(*, held_out=False):
    for file in sorted(FOLDER.glob("sentences/*.txt")):
        for heading, line in lines_of(file):
            if (zlib.crc32(line.encode()) % HELD_OUT_ONE_IN == 0) == held_out:
                yield heading, line


def drawn(heading, line, chance=random):
    """One of the line's wordings."""
    while re.search(r"\([^()]*\)", line):
        line = re.sub(r"\(([^()]*)\)", lambda m: chance.choice(m[1].split("|")), line)
    label, _, turn = heading.partition(" after ")
    first, *later = " ".join(line.split()).split("||")
    steps = []
    for each in (f"{label}: {first}", *later):
        found = re.fullmatch(r" ?(earlier )?(\w+) (\w+)(?:\.(\w+))?: ?(.+)", each)
        assert found, f"{heading}: {line}"
        is_earlier, act, skill, way, text = found.groups()
        unsaid = None if act in ("answer", "correction", "sequel", "ban") else ""
        steps.append(Step(act, skill, way or unsaid, pieces_of(text.strip()), bool(is_earlier)))
    return Example(tuple(steps), turn.replace('"', ""))


def own_tools():
    """A heading that is only a name stands for that tool's whole heading in another file."""
    tools, files = {}, sorted(FOLDER.glob("tools/*.txt"))
    headings = {e.partition("(")[0]: e for file in files for e, _ in lines_of(file) if "(" in e}
    for file in files:
        for heading, line in lines_of(file):
            heading = headings.get(heading, heading)
            name, signature, about, skill = re.fullmatch(
                r"(\w+)\((.*?)\) (.+) = (\w+)", heading
            ).groups()
            if heading not in tools:
                parameters = dict(map(_parameter, filter(None, signature.split(";"))))
                tools[heading] = Tool(f"{name.replace('_', ' ')}: {about}", parameters, skill)
            tool, (label, _, text) = tools[heading], line.partition(": ")
            act, _, way = label.removeprefix("not ").partition(".")
            is_a_miss, is_talk = label.startswith("not "), act in ("talk", "statement", "call_off")
            own = "talk" if is_talk else skill if not is_a_miss else None
            step = Step(act.replace("talk", "question"), own, way or None, pieces_of(text))
            is_meant = act in ("order", "question", "hint")
            kind = tool.near_misses if is_a_miss else tool.requests if is_meant else tool.unmeant
            kind.append(step)
    return list(tools.values())


def _parameter(text):
    name, _, rest = text.strip().partition(":")
    kind, _, about = rest.strip().partition(",")
    return name, " ".join(f"{name} {kind} {about}".replace("_", " ").replace("|", " ").split())
