"""The `lake` commands."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hey_reachy.abilities.sensors.settings import LakeSettings
from hey_reachy.core.events import to_json
from hey_reachy.core.installation import command
from hey_reachy.core.settings import read_settings
from hey_reachy.core.terminal import JsonFlag, print_rows
from hey_reachy.core.threads import unattended

if TYPE_CHECKING:
    from hey_reachy.abilities.sensors.lake import Lake
    from hey_reachy.abilities.sensors.stores.database import Connection

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 2.0


def add_to(commands: typer.Typer) -> None:
    lake = typer.Typer(help="Sensor tables.", no_args_is_help=True)
    lake.command("import")(import_)
    for each in (tables, query, export, demo):
        lake.command()(each)
    commands.add_typer(lake, name="lake")


def import_(
    file: Annotated[Path, typer.Argument(help="CSV, Excel, JSON Lines or Parquet.")],
    table: Annotated[str, typer.Option(help="The table to make, or to add to.")],
    date_format: Annotated[
        str | None, typer.Option(help="For dates that could be read two ways: '%d/%m/%Y %H:%M'.")
    ] = None,
    decimal: Annotated[
        Literal[".", ","] | None, typer.Option(help="The decimal mark, for numbers such as 1,234.")
    ] = None,
) -> None:
    """Put a file's rows into a sensor table."""
    from hey_reachy.abilities.sensors.files.column_types import Hints
    from hey_reachy.abilities.sensors.files.importing import import_file

    with _progress() as on_stage:
        settings, hints = read_settings(LakeSettings), Hints(date_format, decimal)
        limit_mb = settings.sensor_limit_mb
        added = import_file(settings.lake_file, file, table, hints, on_stage, limit_mb)
    print(f"Added {added} rows to {table}.")


def export(table: str, file: Annotated[Path, typer.Argument(help="A new Parquet file.")]) -> None:
    """Write a local table as Parquet, and print the SQL that loads it into S3 Tables."""
    from hey_reachy.abilities.sensors.files.exporting import export_table

    settings = read_settings(LakeSettings)
    catalog = settings.athena_catalog or "s3tablescatalog/YOUR-TABLE-BUCKET"
    database = settings.athena_database or "YOUR_NAMESPACE"
    print(export_table(settings.lake_file, table, file, catalog, database))


def tables(*, json: JsonFlag = False) -> None:
    """List the sensor tables."""
    result = _lake().tables()
    if json:
        print(to_json(result))
    else:
        print_rows(result["tables"], f"No tables yet. Try {command('lake demo')}.")


def query(
    table: str,
    *,
    where: Annotated[str, typer.Option(help="A condition, such as \"room = 'kitchen'\".")] = "",
    limit: Annotated[int, typer.Option(help="The most rows to show.")] = 20,
    aggregate: Annotated[
        str, typer.Option(help="latest, count, min, max, average, sum, and more.")
    ] = "",
    column: Annotated[str, typer.Option(help="The column to aggregate.")] = "",
    group_by: Annotated[str, typer.Option(help="Columns, or hour, day, week, month or year.")] = "",
    period: Annotated[str, typer.Option(help="In words, such as 'last night'.")] = "",
    json: JsonFlag = False,
) -> None:
    """Show a table's rows, the newest first, or an aggregate of them."""
    from hey_reachy.abilities.sensors.stores.store import Query, span_of

    result = _lake().query(Query(table, limit, where, aggregate, column, group_by, span_of(period)))
    if json:
        print(to_json(result))
        return
    print_rows(result["data"], "No rows match.")
    if "note" in result:
        print(result["note"])


def demo() -> None:
    """Add two tables of made-up readings, to try questions on."""
    from hey_reachy.abilities.sensors.files.demo import load_demo

    for table, rows in load_demo(read_settings(LakeSettings)).items():
        print(f"{table}: {rows} rows of SAMPLE data, not from any real sensor.")


def _lake() -> "Lake":
    from hey_reachy.abilities.sensors.lake import open_lake

    return open_lake(read_settings(LakeSettings))


@contextmanager
def _progress() -> Iterator[Callable[[str, "Connection"], None]]:
    """A line every few seconds, so that a short import prints none."""
    stages: list[tuple[str, Connection]] = []
    done = threading.Event()

    def begin(stage: str, lake: "Connection") -> None:
        lake.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
        stages.append((stage, lake))

    def report() -> None:
        while not done.wait(PROGRESS_SECONDS):
            for stage, lake in stages[-1:]:
                with suppress(ConnectionException):  # the import has just ended
                    log.info("%s: %.0f%%", stage, max(0, lake.query_progress()))

    from duckdb import ConnectionException

    unattended(report)
    try:
        yield begin
    finally:
        done.set()
