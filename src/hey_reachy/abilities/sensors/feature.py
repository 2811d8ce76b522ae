"""Opens the sensor tables, and records SENSOR_TOPICS into them."""

import logging
from functools import partial
from typing import Any

from fastapi import APIRouter

from hey_reachy.abilities.sensors.files.demo import load_demo
from hey_reachy.abilities.sensors.lake import Lake, open_lake
from hey_reachy.abilities.sensors.plot import plot_of
from hey_reachy.abilities.sensors.record.readings import DISCOVERY_TOPICS
from hey_reachy.abilities.sensors.record.recorder import Recorder
from hey_reachy.abilities.sensors.record.retention import Retention, coming_pruning
from hey_reachy.abilities.sensors.settings import LakeSettings
from hey_reachy.abilities.sensors.skills import LakeSkills
from hey_reachy.abilities.sensors.stores.database import refuse_newer
from hey_reachy.abilities.sensors.stores.store import Query, span_of
from hey_reachy.core.errors import carrying_on
from hey_reachy.core.running import Verdict
from hey_reachy.links.home_assistant.feature import the_home
from hey_reachy.links.mqtt.broker import Broker, stable_client_id
from hey_reachy.links.mqtt.settings import MqttSettings
from hey_reachy.pipeline.models.feature import the_encoder
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.queue.request import Request, Say
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.wiring.openings import the_check_before_a_restore

log = logging.getLogger(__name__)

TELL_SECONDS = 180.0
LISTED_ROWS = 100


@Part
def the_lake(app: App) -> Lake:
    return open_lake(app.settings(LakeSettings), the_home(app))


@Part
def _the_retention(app: App) -> Retention:
    def tell(words: str) -> bool:
        if app.is_quiet_now():
            return False
        the_queue(app).submit(request := Request("presence", words, Say(words)))
        is_over = request.finished.wait(TELL_SECONDS)
        return is_over and request.started.is_set() and not request.stop.is_set()

    settings = app.settings(LakeSettings)
    limits = settings.sensor_retention_days, settings.sensor_limit_mb
    return Retention(settings.lake_file, tell, *limits)


@Part
def _recording(app: App) -> None:
    """On a connection of its own: missed readings are wanted later, and missed requests are not."""
    settings = app.settings(LakeSettings)
    if not (app.mode.is_live and settings.sensor_topics):
        return
    mqtt, retention = app.settings(MqttSettings), _the_retention(app)
    with carrying_on():
        broker = Broker(mqtt, f"{stable_client_id(mqtt)}-sensors", keeps_missed=True)
        recorder = app.keep(
            Recorder(settings.lake_file, retention, mqtt.own_topics, broker.reconnect)
        )
        for topic_filter in settings.sensor_topics:
            broker.subscribe(topic_filter, recorder.receive)
        for topic_filter in DISCOVERY_TOPICS:
            broker.subscribe(topic_filter, recorder.receive, is_needed=False, takes_retained=True)
        app.before_ready(app.keep(broker).connect)
        log.info("Sensors: recording %s.", ", ".join(settings.sensor_topics))


def _add_routes(app: App, api: APIRouter) -> None:
    lake, retention = the_lake(app), _the_retention(app)

    @api.get("/pruning")
    def pruning() -> list[str]:
        return retention.notices

    @api.get("/tables")
    def tables() -> dict[str, Any]:
        return lake.tables()

    @api.get("/readings")
    def readings(table: str, period: str = "") -> dict[str, Any]:
        columns = lake.schema(table, samples=1)["columns"]
        return {"columns": columns} | lake.query(Query(table, LISTED_ROWS, span=span_of(period)))

    @api.get("/plot")
    def plot(table: str, number: int = 0, period: str = "") -> dict[str, Any]:
        return plot_of(lake, table, number, period)


def lake(app: App) -> Verdict:
    tables = open_lake(settings := app.settings(LakeSettings))
    if coming := coming_pruning(settings.lake_file):
        return "warn", " ".join(coming)
    return "ok", f"{len(tables.tables()['tables'])} sensor tables in {tables.store.description}."


FEATURE = Feature(
    parts=[_recording],
    skills={LakeSkills: lambda app: LakeSkills(the_lake(app), the_encoder(app))},
    routes=[_add_routes],
    checks=[lake],
    demos=[lambda app: load_demo(app.settings(LakeSettings))],
    fills=[
        the_check_before_a_restore.filled_by(
            lambda app: partial(refuse_newer, app.settings(LakeSettings).lake_file)
        )
    ],
)
