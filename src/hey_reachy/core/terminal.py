"""The process's streams and log."""

import io
import logging
import os
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TextIO

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hey_reachy.core.redaction import without_secrets

MAX_LINE_CHARS = 128 * 1024

JsonFlag = Annotated[bool, typer.Option("--json", help="Print only JSON lines on standard output.")]
DebugFlag = Annotated[bool, typer.Option("--debug", help="Log details and tracebacks.")]
RobotName = Annotated[str | None, typer.Option(help="Its name on the network and in topics.")]
ProfileName = Annotated[str | None, typer.Option(help="The personality to use.")]


class _PlainFormatter(logging.Formatter):
    chosen: Mapping[str, str] = {}

    def format(self, record: logging.LogRecord) -> str:
        label = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        return label + without_secrets(super().format(record), self.chosen)


def hide_in_the_log(chosen: Mapping[str, str]) -> None:
    """The keys among the page's settings."""
    for handler in logging.getLogger().handlers:
        if isinstance(handler.formatter, _PlainFormatter):
            handler.formatter.chosen = chosen


def prepare_terminal() -> None:
    # A copy, as sounddevice points standard error at nothing while it lists the devices.
    handler = logging.StreamHandler(os.fdopen(os.dup(2), "w", errors="backslashreplace"))
    handler.setFormatter(_PlainFormatter())
    # Libraries log tracebacks for failures that we go on to explain in a line.
    logging.basicConfig(level=logging.CRITICAL, handlers=[handler])
    logging.getLogger("hey_reachy").setLevel(logging.INFO)
    logging.getLogger("reachy_mini").propagate = False
    logging.getLogger("reachy_mini").addHandler(logging.NullHandler())
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)


def log_details() -> None:
    # Not DEBUG for libraries: botocore would log credentials.
    logging.getLogger().setLevel(logging.WARNING)
    logging.getLogger("hey_reachy").setLevel(logging.DEBUG)
    logging.getLogger("reachy_mini").propagate = True


def claim_stdout() -> TextIO:
    """Take standard output for JSON. Whatever else is printed, by C code too, goes to stderr."""
    sys.stdout.flush()
    private = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    return private


def print_rows(rows: list[dict[str, Any]], if_none: str) -> None:
    if not rows:
        print(if_none)
        return
    table = Table(box=None)
    # Text keeps rich from reading a value such as "[red]" as markup.
    for name in rows[0]:
        table.add_column(Text(name), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if value is None else str(value)) for value in row.values()))
    console = Console()
    if not console.is_terminal:
        console.width = 10_000  # a pipe has no edge to fold at
    console.print(table)


def typed_lines(stream: TextIO) -> Iterator[str]:
    """The lines that hold something. Of an endless one only the start is kept, to be refused."""
    while line := stream.readline(MAX_LINE_CHARS):
        rest = line
        while len(rest) == MAX_LINE_CHARS and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE_CHARS)
        if line.strip():
            yield line
