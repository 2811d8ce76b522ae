"""Connects to the broker, where one is set."""

import json
import logging
import time
from functools import partial
from typing import Any

from hey_reachy.core.events import BrokerConnected, Event
from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.devices.ears.feature import the_mute_switch
from hey_reachy.devices.eyes.feature import the_clips
from hey_reachy.devices.robot.feature import the_robot
from hey_reachy.links.mqtt.broker import Broker, send_once, stable_client_id
from hey_reachy.links.mqtt.home_assistant import HomeAssistantOutput
from hey_reachy.links.mqtt.settings import MqttSettings
from hey_reachy.links.mqtt.state import MqttStateOutput
from hey_reachy.links.mqtt.trigger import MqttTrigger
from hey_reachy.pipeline.models.settings import ModelSettings
from hey_reachy.pipeline.queue.feature import the_queue
from hey_reachy.pipeline.understanding.feature import the_router
from hey_reachy.wiring.app import App, Feature, Part
from hey_reachy.wiring.openings import is_watching

log = logging.getLogger(__name__)


@Part
def _the_link(app: App) -> None:
    settings = app.settings(MqttSettings)
    if not (app.mode.is_live and settings.broker):
        return

    def runtime() -> dict[str, Any]:
        backend = app.settings(ModelSettings).llm_backend
        return {"busy": queue.busy, "muted": mute.muted, "llm_backend": backend}

    def clip_address(event: Event) -> str | None:
        return clips.url_for(event) if (clips := the_clips(app)) else None

    def connect() -> None:
        broker.connect()
        log.info("MQTT: requests on %s, state on %s.", settings.action_topic, settings.state_topic)

    queue, mute, is_trusted = the_queue(app), the_mute_switch(app), settings.mqtt_trusted
    client_id, availability = stable_client_id(settings), settings.availability_topic
    broker = app.keep(Broker(settings, client_id, availability_topic=availability))
    state = MqttStateOutput(settings, broker, the_robot(app), runtime, clip_address)
    app.on_close(state.flush)
    app.subscribe(state)
    if settings.home_assistant if settings.home_assistant is not None else settings.mqtt_url:
        app.subscribe(HomeAssistantOutput(settings, broker, runtime, watches=is_watching(app)))
    elif settings.mqtt_url:  # what an earlier start left there may hold a reply
        broker.when_online(partial(broker.publish, settings.status_topic, b"", retain=True))
    router = partial(the_router, app)
    trigger = MqttTrigger(router, queue, mute, settings.mqtt_max_age_seconds, is_trusted)
    for topic in (settings.action_topic, *settings.iot_group_topics):
        broker.subscribe(topic, trigger.receive)
    broker.when_online(lambda: app.publish(BrokerConnected()))
    app.on_stop(broker.stop_receiving)
    app.before_ready(connect)


def mqtt(app: App) -> Verdict:
    if (settings := app.settings(MqttSettings)).broker is None:
        return SWITCHED_OFF
    note = json.dumps({"trigger": "doctor", "device": settings.robot_name, "ts": time.time()})
    topics = (settings.action_topic, *settings.iot_group_topics)
    send_once(settings, settings.state_topic, note.encode(), *topics)
    return "ok", f"Subscribed and published at {settings.broker.url}."


MQTT = Feature(parts=[_the_link], checks=[mqtt])
