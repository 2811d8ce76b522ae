"""How this program was installed, and how it is run again. The current folder plays no part."""

import os
import shlex
import sys
from pathlib import Path

SCRIPT = "reachy_assistant.py"


def own_checkout() -> Path | None:
    """The clone that this package runs from, unless it was installed as a copy."""
    top = Path(__file__).resolve().parents[3]
    return top if (top / "src/hey_reachy").is_dir() and (top / SCRIPT).is_file() else None


def python_module(name: str) -> list[str]:
    """Without -P, Python would import whatever lies in the current folder."""
    return [sys.executable, "-P", "-m", name]


def command(arguments: str) -> str:
    """One of our commands, for a message, as its reader can type it."""
    started = Path(sys.argv[0])
    if started.name == SCRIPT and (launcher := started.with_suffix(".sh")).is_file():
        is_here = launcher.resolve().parent == Path.cwd()
        program = [f"./{launcher.name}" if is_here else os.fspath(launcher.resolve())]
    elif started.name == "reachy-assistant":
        program = [os.fspath(started)]
    else:
        program = python_module("hey_reachy")
    return f"`{shlex.join(program)} {arguments}`"
