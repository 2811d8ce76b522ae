"""Shows each exposed sensor of Home Assistant as one more table. Each query fetches its rows."""

from datetime import UTC, datetime, timedelta
from itertools import accumulate
from typing import Any

from hey_reachy.abilities.sensors.record.readings import as_name
from hey_reachy.abilities.sensors.stores.database import quoted
from hey_reachy.abilities.sensors.stores.local import in_memory
from hey_reachy.abilities.sensors.stores.statements import SPELLINGS, rows_needed
from hey_reachy.abilities.sensors.stores.store import TOTAL, Answer, Listing, Query, Session, Table
from hey_reachy.links.home_assistant.client import Socket
from hey_reachy.links.home_assistant.home import Home
from hey_reachy.links.home_assistant.layout import Entity
from hey_reachy.words.wording import number_of

STATES_KEPT = timedelta(days=10)  # Home Assistant's default. Its hourly statistics stay for good
FAR_BACK = timedelta(days=3650)
BASE = 1e6  # of a total that is rebuilt from hourly changes, so that no fall looks like a reset

Row = tuple[float, float]
"""Seconds since 1970, and a value."""


def sensors_of(home: Home) -> dict[str, Entity]:
    """By the names of their tables."""
    return {_table_name(each): each for each in home.layout.entities if _has_history(each)}


class WithHomeHistory:
    """A session. Where a sensor has the name of one of the lake's own tables, that table wins."""

    def __init__(self, own: Session, home: Home) -> None:
        self.own, self.home = own, home
        taken = {name.lower() for name in own.names()}
        self.sensors = {name: each for name, each in sensors_of(home).items() if name not in taken}

    def listing(self) -> Listing:
        return [*self.own.listing(), *((name, None, None) for name in self.sensors)]

    def names(self) -> list[str]:
        return [*self.own.names(), *self.sensors]

    def table(self, name: str) -> Table:
        if not (sensor := self.sensors.get(name)):
            return self.own.table(name)
        column = as_name(sensor.attributes.get("device_class") or "value")
        kind = "DOUBLE" if sensor.domain == "sensor" else "BOOLEAN"
        types = {"time": "TIMESTAMP WITH TIME ZONE", column: kind}
        unit = sensor.attributes.get("unit_of_measurement") or ""
        return Table(name, types, declared={column: (TOTAL * _is_a_total(sensor), unit)})

    def values(self, table: Table, column: str, most: int) -> list[Any]:
        return [] if table.name in self.sensors else self.own.values(table, column, most)

    def answer(self, table: Table, query: Query, most: int) -> Answer:
        if not (sensor := self.sensors.get(table.name)):
            return self.own.answer(table, query, most)
        with self.home.client.socket() as socket:
            rows = _rows_for(socket, sensor, query)
        column, kind = list(table.types.items())[1]
        with in_memory() as session:
            session.lake.execute(
                f"""CREATE TABLE {quoted(table.name)} AS SELECT
                    to_timestamp(unnest(?::DOUBLE[])) AS time,
                    unnest(?::DOUBLE[])::{kind} AS {quoted(column)}""",
                [[at for at, _ in rows], [value for _, value in rows]],
            )
            return session.answer(table, query, most)


def _has_history(entity: Entity) -> bool:
    is_a_number = {"unit_of_measurement", "state_class"} & entity.attributes.keys()
    return entity.domain == "binary_sensor" or (entity.domain == "sensor" and bool(is_a_number))


def _is_a_total(sensor: Entity) -> bool:
    return str(sensor.attributes.get("state_class")).startswith("total")


def _table_name(sensor: Entity) -> str:
    area = as_name(sensor.area.name) if sensor.area else ""
    name = as_name(sensor.name)
    return name if area in name else f"{area}_{name}"


def _rows_for(socket: Socket, sensor: Entity, query: Query) -> list[Row]:
    """Statistics serve where they are right for the aggregate, and single states elsewhere."""
    now, aggregate = datetime.now(UTC), query.aggregate.strip().lower()
    aggregate = SPELLINGS.get(aggregate, aggregate)
    start, end = rows_needed(query) if query.span else (now - FAR_BACK, now)
    start, end = max(start.astimezone(), now - FAR_BACK), min(end.astimezone(), now)
    if start >= end:
        return []
    is_a_meter = aggregate == "used" and _is_a_total(sensor)
    if is_a_meter and (periods := _statistics(socket, sensor, start, end, "change")):
        totals = accumulate((each["change"] for each in periods), initial=BASE)
        times = (periods[0]["start"], *(each["end"] for each in periods))
        return [(at / 1000, total) for at, total in zip(times, totals, strict=True)]
    key = {"min": "min", "max": "max", "average": "mean"}.get(aggregate, "")
    periods = _statistics(socket, sensor, start, end, key) if key else []
    if periods and key == "mean":  # states come at uneven times, so their own average would be off
        hours = [each for each in periods if each["end"] - each["start"] > 300_000]
        return [(each["start"] / 1000, each[key]) for each in hours or periods]
    summed = [(each["start"] / 1000, each[key]) for each in periods]
    since = start if query.span else max(start, end - STATES_KEPT)
    return [*summed, *_states(socket, sensor, since, end)]


def _statistics(
    socket: Socket, sensor: Entity, start: datetime, end: datetime, key: str
) -> list[Any]:
    """For each whole hour, and then for each five minutes of the hour that has not ended."""
    found: list[Any] = []
    for period in ("hour", "5minute"):
        since = datetime.fromtimestamp(found[-1]["end"] / 1000, UTC) if found else start
        asked = {"start_time": since.isoformat(), "end_time": end.isoformat(), "period": period}
        answer = socket.ask(
            "recorder/statistics_during_period", statistic_ids=[sensor.id], types=[key], **asked
        )
        found += [each for each in answer.get(sensor.id, ()) if each.get(key) is not None]
    return found


def _states(socket: Socket, sensor: Entity, start: datetime, end: datetime) -> list[Row]:
    answer = socket.ask(
        "history/history_during_period",
        start_time=start.isoformat(),
        end_time=end.isoformat(),
        entity_ids=[sensor.id],
        minimal_response=True,
        no_attributes=True,
    )
    switched = {"on": 1.0, "off": 0.0}
    states = answer.get(sensor.id, ())
    rows = ((each["lu"], switched.get(each["s"], number_of(each["s"]))) for each in states)
    return [(at, value) for at, value in rows if value is not None]
