"""Wires MQTT and clips: requests and readings in, state out."""

import logging
from contextlib import ExitStack, closing
from functools import partial

from hey_reachy.body.robot import Robot
from hey_reachy.core.errors import carrying_on
from hey_reachy.core.events import BrokerConnected, Event
from hey_reachy.core.settings import Settings
from hey_reachy.eyes.camera import Camera
from hey_reachy.lake.recorder import Recorder
from hey_reachy.lake.retention import Retention
from hey_reachy.mqtt.broker import Broker, stable_client_id
from hey_reachy.outputs.clip_store import ClipStore
from hey_reachy.outputs.clips import Clips
from hey_reachy.outputs.home_assistant import HomeAssistantOutput
from hey_reachy.outputs.mqtt_state import MqttStateOutput
from hey_reachy.triggers.mqtt import MqttTrigger

log = logging.getLogger(__name__)


def build_broker(settings: Settings) -> Broker | None:
    if not settings.broker:
        return None
    client_id = stable_client_id(settings)
    return Broker(settings, client_id, availability_topic=settings.availability_topic)


def build_clips(settings: Settings, camera: Camera, stack: ExitStack) -> Clips | None:
    if camera.is_off or not (settings.video_clips or settings.s3_bucket):
        return None
    log.info("Clips: every wake and arrival is filmed.")
    return stack.enter_context(closing(Clips(settings, camera, ClipStore(settings))))


def wire_mqtt(
    settings: Settings,
    broker: Broker,
    trigger: MqttTrigger,
    robot: Robot,
    clips: Clips | None,
    stack: ExitStack,
) -> None:
    def runtime() -> dict[str, bool]:
        return {"busy": trigger.worker.busy, "muted": trigger.mute.muted}

    def report(event: Event) -> None:
        state(event, clips(event) if clips else None)

    events, state = trigger.events, MqttStateOutput(settings, broker, robot, runtime)
    events.subscribe(report)
    if settings.home_assistant if settings.home_assistant is not None else settings.mqtt_url:
        events.subscribe(HomeAssistantOutput(settings, broker, runtime))
    elif settings.mqtt_url:  # what an earlier start left there may hold a reply
        broker.when_online(partial(broker.publish, settings.status_topic, b"", retain=True))
    for topic in (settings.action_topic, *settings.iot_group_topics):
        broker.subscribe(topic, trigger.receive)
    broker.when_online(lambda: events.publish(BrokerConnected()))
    stack.callback(broker.close)
    stack.callback(state.flush)
    if settings.sensor_topics:
        with carrying_on():
            _record_sensors(settings, stack)


def _record_sensors(settings: Settings, stack: ExitStack) -> None:
    """On a connection of its own: missed readings are wanted later, and missed requests are not."""
    retention = Retention(
        settings.lake_file, settings.sensor_retention_days, settings.sensor_limit_mb
    )
    recorder = Recorder(settings.lake_file, retention, settings.own_topics)
    stack.callback(recorder.close)
    broker = Broker(settings, f"{stable_client_id(settings)}-sensors", keeps_missed=True)
    stack.callback(broker.close)
    for topic_filter in settings.sensor_topics:
        broker.subscribe(topic_filter, lambda topic, payload, _: recorder.receive(topic, payload))
    recorder.ask_again = broker.reconnect
    broker.connect()
    log.info("Sensors: recording %s.", ", ".join(settings.sensor_topics))
