"""Connects to the broker, where one is set."""

import logging
from functools import partial
from typing import Any

from hey_reachy.core.events import BrokerConnected
from hey_reachy.core.lifetime import Lifetime
from hey_reachy.core.mode import Mode
from hey_reachy.features.clips.filming import ClipAddress
from hey_reachy.features.models.settings import ModelSettings
from hey_reachy.features.mqtt.broker import Broker, stable_client_id
from hey_reachy.features.mqtt.discretion import Discretion
from hey_reachy.features.mqtt.home_assistant import HomeAssistantOutput
from hey_reachy.features.mqtt.settings import MqttSettings
from hey_reachy.features.mqtt.state import MqttStateOutput
from hey_reachy.features.mqtt.trigger import MqttTrigger
from hey_reachy.features.mute.switch import MuteSwitch
from hey_reachy.features.planning.routing import Router
from hey_reachy.features.presence.settings import PresenceSettings
from hey_reachy.features.queue.queue import Queue
from hey_reachy.features.robot.connection import Robot

log = logging.getLogger(__name__)


class MqttFeature:
    def __init__(
        self,
        life: Lifetime,
        mode: Mode,
        settings: MqttSettings,
        presence: PresenceSettings,
        models: ModelSettings,
        router: Router,
        queue: Queue,
        mute: MuteSwitch,
        robot: Robot,
        clip_address: ClipAddress,
    ) -> None:
        def runtime() -> dict[str, Any]:
            return {"busy": queue.busy, "muted": mute.muted, "llm_backend": models.llm_backend}

        def connect() -> None:
            broker.connect()
            log.info(
                "MQTT: requests on %s, state on %s.", settings.action_topic, settings.state_topic
            )

        if not (mode.is_live and settings.broker):
            return
        discretion = partial(Discretion, is_trusted=settings.mqtt_trusted)
        client_id, availability = stable_client_id(settings), settings.availability_topic
        broker = life.keep(Broker(settings, client_id, availability_topic=availability))
        state = MqttStateOutput(settings, broker, robot, runtime, discretion(), clip_address)
        life.on_close(state.flush)
        life.subscribe(state)
        if settings.home_assistant if settings.home_assistant is not None else settings.mqtt_url:
            watches = presence.idle_watch
            life.subscribe(
                HomeAssistantOutput(settings, broker, runtime, discretion(), watches=watches)
            )
        elif settings.mqtt_url:  # what an earlier start left there may hold a reply
            broker.when_online(partial(broker.publish, settings.status_topic, b"", retain=True))
        trigger = MqttTrigger(
            router, queue, mute, settings.mqtt_max_age_seconds, settings.mqtt_trusted
        )
        for topic in (settings.action_topic, *settings.iot_group_topics):
            broker.subscribe(topic, trigger.receive)
        broker.when_online(lambda: life.publish(BrokerConnected()))
        life.on_stop(broker.stop_receiving)
        life.before_ready(connect)
