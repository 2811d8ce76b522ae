"""Opens the sensor tables, and records SENSOR_TOPICS into them."""

import logging

from hey_reachy.core.errors import carrying_on
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.home.home import Home
from hey_reachy.features.lake.choice import open_lake
from hey_reachy.features.lake.discovery import DISCOVERY_TOPICS
from hey_reachy.features.lake.queries import Lake
from hey_reachy.features.lake.recorder import Recorder
from hey_reachy.features.lake.retention import Retention
from hey_reachy.features.lake.settings import LakeSettings
from hey_reachy.features.mqtt.broker import Broker, stable_client_id
from hey_reachy.features.mqtt.settings import MqttSettings

log = logging.getLogger(__name__)


class LakeFeature:
    lake: Lake

    def __init__(
        self, life: Lifetime, mode: Mode, settings: LakeSettings, mqtt: MqttSettings, home: Home
    ) -> None:
        self.lake = open_lake(settings, home)
        if mode.is_live and settings.sensor_topics:
            with carrying_on():
                _record(life, settings, mqtt)


def _record(life: Lifetime, settings: LakeSettings, mqtt: MqttSettings) -> None:
    """On a connection of its own: missed readings are wanted later, and missed requests are not."""
    broker = Broker(mqtt, f"{stable_client_id(mqtt)}-sensors", keeps_missed=True)
    retention = Retention(
        settings.lake_file, settings.sensor_retention_days, settings.sensor_limit_mb
    )
    recorder = life.keep(Recorder(settings.lake_file, retention, mqtt.own_topics, broker.reconnect))

    def receive(topic: str, payload: bytes, _: object) -> bool:
        return recorder.receive(topic, payload)

    for topic_filter in settings.sensor_topics:
        broker.subscribe(topic_filter, receive)
    for topic_filter in DISCOVERY_TOPICS:
        broker.subscribe(topic_filter, receive, is_needed=False, takes_retained=True)
    life.before_ready(life.keep(broker).connect)
    log.info("Sensors: recording %s.", ", ".join(settings.sensor_topics))
