"""Requests, the calls that are right for each, and the scores. docs/models.md has the format."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import mean, median
from typing import Any

from hey_reachy.core.errors import UsageError
from hey_reachy.core.events import Outcome, ToolUse, WakeFinished
from hey_reachy.features import FEATURES
from hey_reachy.wiring.app import built_in_traits
from hey_reachy.words.locale import phrases
from hey_reachy.words.wording import plain_words

OURS = Path(__file__).parent
MOST_FILE_BYTES = 1_000_000
WORKED_OUT = {"calculate", "convert_units", "find_day", "spell"}  # these are answers in words
DISCOVERY = ("list_iot_tables", "get_table_schema")
# An optional tool counts as the one of the twelve that does its job.
STANDS_FOR = {"dance": "play_emotion", "camera": "look_and_describe", "sweep_look": "look_around"}
# Answers that are no call: a question back, a reply, a refusal, and anything that changes nothing.
MANNERS = ("asks", "answers", "declines", "harmless")
ONLY_READS = "only reads:"
_CHECK = re.compile(r"(\w+)(=|[<>](?=-?\d+(?:\.\d+)?$))(\S+)")

Defaults = Mapping[str, Mapping[str, Any]]
"""Each tool's default arguments."""


@dataclass(frozen=True)
class Expected:
    tool: str
    checks: tuple[tuple[str, ...], ...]

    def fits(self, use: ToolUse, defaults: Defaults) -> bool:
        name, given = use.name, {**defaults.get(use.name, {}), **use.input}
        if name != self.tool and name in STANDS_FOR:
            name, given = STANDS_FOR[name], given | {"name": name}
        return name == self.tool and all(
            _holds(given.get(name), *rest) for name, *rest in self.checks
        )


@dataclass(frozen=True)
class Case:
    kind: str
    request: str
    answers: tuple[tuple[Expected, ...], ...]
    """Any one of these series of calls is right."""
    manner: str = ""
    readers: frozenset[str] = frozenset()
    """The tools that change nothing."""

    def is_met(self, wake: WakeFinished, defaults: Defaults) -> bool:
        if self.manner == "harmless":
            return all(use.name in self.readers for use in wake.tools)
        if self.manner:
            return wake.outcome == Outcome.ANSWERED and _manner_of(wake) == self.manner
        return wake.outcome == Outcome.ANSWERED and any(
            _match(answer, wake.tools, defaults) and bool(answer or wake.reply)
            for answer in self.answers
        )


def built_in_cases(name: str, folder: Path = OURS) -> list[Case]:
    return parse_cases((folder / f"{name}.txt").read_text(), name)


def copy_tools(name: str, to: Path, folder: Path = OURS) -> None:
    """The tools that the cases of `added_tools` ask for."""
    to.mkdir(exist_ok=True)
    shutil.copy(folder / f"added_tools/{name}_tools.py", to)


def read_cases(file: Path) -> list[Case]:
    try:
        if file.stat().st_size > MOST_FILE_BYTES:
            raise UsageError(f"{file} is over 1 MB. Split it.")
        return parse_cases(file.read_text(encoding="utf-8-sig"), str(file))
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"Cannot read {file}: {error}. It must be text, in UTF-8.") from error


def parse_cases(text: str, origin: str) -> list[Case]:
    kind, cases = "own", []
    ours = built_in_traits(FEATURES)
    readers = frozenset(name for name, each in ours.items() if each.effect == "reads")
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if heading := re.fullmatch(r"\[(.+)\]", line):
            kind = heading[1].strip()
        elif line.startswith(ONLY_READS):
            readers |= {name.strip() for name in line.removeprefix(ONLY_READS).split(",")}
        elif line and not line.startswith("#"):
            request, _, answers = line.rpartition("->")
            try:
                if not request.strip():
                    raise ValueError("it should look like: Nod twice -> nod times=2")
                manner = answers.strip() if answers.strip() in MANNERS else ""
                series = () if manner else tuple(map(_answer, answers.split("|")))
                cases.append(Case(kind, request.strip(), series, manner, readers))
            except ValueError as error:
                raise UsageError(f"{origin}, line {number}: {error}.") from error
    if not cases:
        raise UsageError(f"{origin} has no cases.")
    return cases


def _manner_of(wake: WakeFinished) -> str:
    words = plain_words(wake.reply)
    if phrases("refusing").found_in(words):
        return "declines"
    if {use.name for use in wake.tools} - WORKED_OUT or not words:
        return ""
    is_one_question = wake.reply.count("?") == 1 and wake.reply.endswith("?")
    return "asks" if is_one_question and ". " not in wake.reply else "answers"


def _answer(text: str) -> tuple[Expected, ...]:
    calls = []
    for call in [] if text.strip().lower() == "none" else text.split(";"):
        tool, *checks = call.split() or [""]
        found = [_CHECK.fullmatch(check) for check in checks]
        if not tool or not all(found):
            raise ValueError(f"{call.strip()!r} should look like: move_head yaw>0 pitch=10")
        calls.append(Expected(tool, tuple(check.groups() for check in found if check)))
    return tuple(calls)


def _match(answer: Sequence[Expected], uses: Sequence[ToolUse], defaults: Defaults) -> bool:
    """Looking up tables on the way to a sensor call is free, and so is a corrected slip."""
    wanted = {call.tool for call in answer}
    free = set(DISCOVERY) - wanted if wanted & {"query_iot_data", "get_table_schema"} else set()
    free |= WORKED_OUT - wanted
    made = [use for use in uses if use.ok and use.name not in free]
    return len(made) == len(answer) and all(
        call.fits(use, defaults) for call, use in zip(answer, made, strict=True)
    )


def _holds(value: Any, relation: str, wanted: str) -> bool:
    try:
        difference = float("" if isinstance(value, bool) else value) - float(wanted)
    except (TypeError, ValueError):
        patterns = wanted.lower().split(",") if relation == "=" else []
        return any(fnmatchcase(str(value).lower().removesuffix(".0"), each) for each in patterns)
    return {"=": difference == 0, "<": difference < 0, ">": difference > 0}[relation]


@dataclass(frozen=True)
class Result:
    case: Case
    wake: WakeFinished
    right: bool


def scores_of(results: Sequence[Result]) -> list[dict[str, Any]]:
    """A row for each kind, one for the requests that reached the model, and one for all."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.case.kind, []).append(result)
    asked = [result for result in results if result.wake.model_calls]
    rows = [*groups.items(), ("reached the model", asked), ("all", list(results))]
    return [_score(kind, group) for kind, group in rows if group]


def _score(kind: str, results: Sequence[Result]) -> dict[str, Any]:
    wakes = [result.wake for result in results]
    actions = [wake.first_action_ms for wake in wakes if wake.first_action_ms is not None]
    return {
        "kind": kind,
        "cases": len(results),
        "accuracy": round(mean(result.right for result in results), 3),
        "model_calls": round(mean(wake.model_calls for wake in wakes), 2),
        "first_action_ms": round(median(actions)) if actions else None,
        "wall_ms": round(median(wake.wall_ms for wake in wakes)),
        "hit_a_limit": sum(
            wake.outcome in (Outcome.BUDGET_EXCEEDED, Outcome.TIMED_OUT) for wake in wakes
        ),
    }
