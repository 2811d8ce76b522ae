"""The `stats` command."""

from typing import Annotated

import typer

from hey_reachy.core.events import to_json
from hey_reachy.core.settings import Settings, read_settings
from hey_reachy.core.terminal import JsonFlag, print_rows


def add_to(commands: typer.Typer) -> None:
    commands.command()(stats)


def stats(
    *,
    days: Annotated[int, typer.Option(min=1, help="How many of the last days with a wake.")] = 14,
    json: JsonFlag = False,
) -> None:
    """Show wakes, outcomes, times and cost by day."""
    from hey_reachy.service.telemetry.stats import Stats

    rows = Stats(read_settings(Settings).reachy_data_dir).rows(days)
    for row in rows:
        if json:
            print(to_json(row))
        row["outcomes"] = ", ".join(f"{count} {name}" for name, count in row["outcomes"].items())
        row["stages_ms_median"] = ", ".join(
            f"{stage} {ms}" for stage, ms in row["stages_ms_median"].items()
        )
    if not json:
        print_rows(rows, "No wakes yet.")
