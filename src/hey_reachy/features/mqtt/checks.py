"""What `doctor` checks of the broker."""

import json
import os
import time
from contextlib import closing

from hey_reachy.core.running import SWITCHED_OFF, Verdict
from hey_reachy.features.mqtt.broker import Broker, stable_client_id
from hey_reachy.features.mqtt.settings import MqttSettings


def mqtt(settings: MqttSettings) -> Verdict:
    if settings.broker is None:
        return SWITCHED_OFF
    with closing(Broker(settings, f"{stable_client_id(settings)}-{os.getpid()}")) as broker:
        for topic in (settings.action_topic, *settings.iot_group_topics):
            broker.subscribe(topic, lambda *_: True)
        broker.connect()
        if broker.problem:
            return "fail", f"{broker.address.url}: {broker.problem}. Check it and its credentials."
        note = {"trigger": "doctor", "device": settings.robot_name, "ts": time.time()}
        broker.confirm(broker.publish(settings.state_topic, json.dumps(note).encode()))
    return "ok", f"Subscribed and published at {broker.address.url}."


CHECKS = (mqtt,)
