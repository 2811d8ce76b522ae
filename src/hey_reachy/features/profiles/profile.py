"""One profile.md: TOML between two lines of +++, then the instructions."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import tomli_w
from pydantic import BaseModel, ConfigDict, ValidationError

from hey_reachy.core.errors import UsageError, first_problem

DEFAULT = "default"
MOST_BYTES = 64_000
REALTIME_VOICES = (
    "Aiden", "Ryan", "Dylan", "Eric", "Ono_Anna", "Serena", "Sohee", "Uncle_Fu", "Vivian",
)  # fmt: skip
_FENCE = "+++"

VoiceNames = Callable[[], list[str]]
"""The voices that are installed."""


class BadProfile(UsageError):
    apology = "Sorry, I can't use that profile."


class _Header(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    schema_version: Literal[1]
    default_tools: list[str]
    voice: str = ""
    greeting: str = ""
    hidden: bool = False


@dataclass(frozen=True)
class Profile:
    name: str
    instructions: str
    default_tools: tuple[str, ...]
    voice: str = ""
    greeting: str = ""
    hidden: bool = False

    def text(self) -> str:
        optional = {"voice": self.voice, "greeting": self.greeting, "hidden": self.hidden}
        header = {"schema_version": 1, **{key: each for key, each in optional.items() if each}}
        toml = tomli_w.dumps(header | {"default_tools": list(self.default_tools)})
        return f"{_FENCE}\n{toml}{_FENCE}\n\n{self.instructions}\n"


def read_profile(file: Path) -> Profile:
    try:
        if file.stat().st_size > MOST_BYTES:
            raise BadProfile(f"{file} is over {MOST_BYTES // 1000} kB. Shorten it.")
        return parse_profile(file.parent.name, file.read_text(encoding="utf-8-sig"), str(file))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise BadProfile(f"{file}, line {line}: this is not UTF-8. Save it as UTF-8.") from error
    except OSError as error:
        raise BadProfile(f"Cannot read {file}: {error.strerror}.") from error


def parse_profile(name: str, text: str, origin: str) -> Profile:
    def wrong(line: int, problem: str) -> BadProfile:
        return BadProfile(f"{origin}, line {line}: {problem}.")

    lines = text.split("\n")
    fences = [number for number, line in enumerate(lines) if line.strip() == _FENCE]
    if not fences or "".join(lines[: fences[0]]).strip():
        raise wrong(1, f"it should start with a line of {_FENCE}")
    if len(fences) < 2:
        raise wrong(fences[0] + 1, f"this {_FENCE} needs another, below the settings")
    start, end = fences[:2]
    try:
        # Empty lines stand in for those above, so that TOML's line numbers are the file's.
        header = _Header(**tomllib.loads("\n" * start + "\n".join(["", *lines[start + 1 : end]])))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        at = re.search(r"line (\d+)", str(error))
        raise wrong(int(at[1]) if at else end, f"it is not TOML: {error}") from error
    except ValidationError as error:
        key = re.escape(str(error.errors()[0]["loc"][0]))
        named = (n for n in range(start, end) if re.match(rf"[\s\[\"']*{key}\b", lines[n]))
        problem = first_problem(error).replace("Extra inputs are not permitted", "unknown key")
        raise wrong(next(named, start) + 1, problem) from error
    if not (instructions := "\n".join(lines[end + 1 :]).strip()):
        raise wrong(end + 1, f"the instructions are missing below this {_FENCE}")
    tools = tuple(dict.fromkeys(filter(None, map(str.strip, header.default_tools))))
    voice, greeting = header.voice.strip(), header.greeting.strip()
    return Profile(name, instructions, tools, voice, greeting, header.hidden)
