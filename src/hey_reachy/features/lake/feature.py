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
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.queue.request import Request, Say

log = logging.getLogger(__name__)

TELL_SECONDS = 180.0


class LakeFeature:
    lake: Lake
    retention: Retention

    def __init__(
        self,
        life: Lifetime,
        mode: Mode,
        settings: LakeSettings,
        mqtt: MqttSettings,
        home: Home,
        queue: Queue,
    ) -> None:
        def tell(words: str) -> bool:
            if settings.is_quiet_now():
                return False
            queue.submit(request := Request("presence", words, Say(words)))
            is_over = request.finished.wait(TELL_SECONDS)
            return is_over and request.started.is_set() and not request.stop.is_set()

        self.lake = open_lake(settings, home)
        limits = settings.sensor_retention_days, settings.sensor_limit_mb
        self.retention = Retention(settings.lake_file, tell, *limits)
        if mode.is_live and settings.sensor_topics:
            with carrying_on():
                _record(life, settings, mqtt, self.retention)


def _record(
    life: Lifetime, settings: LakeSettings, mqtt: MqttSettings, retention: Retention
) -> None:
    """On a connection of its own: missed readings are wanted later, and missed requests are not."""
    broker = Broker(mqtt, f"{stable_client_id(mqtt)}-sensors", keeps_missed=True)
    recorder = life.keep(Recorder(settings.lake_file, retention, mqtt.own_topics, broker.reconnect))

    def receive(topic: str, payload: bytes, _: object) -> bool:
        return recorder.receive(topic, payload)

    for topic_filter in settings.sensor_topics:
        broker.subscribe(topic_filter, receive)
    for topic_filter in DISCOVERY_TOPICS:
        broker.subscribe(topic_filter, receive, is_needed=False, takes_retained=True)
    life.before_ready(life.keep(broker).connect)
    log.info("Sensors: recording %s.", ", ".join(settings.sensor_topics))
