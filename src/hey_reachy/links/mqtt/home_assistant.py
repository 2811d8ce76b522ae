"""Shows the robot in Home Assistant as a device, by MQTT discovery."""

import json
import re
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from hey_reachy.core.events import (
    BrokerConnected,
    Event,
    Outcome,
    PresenceChanged,
    SleepChanged,
    WakeFinished,
)
from hey_reachy.core.threads import after
from hey_reachy.links.mqtt.broker import Broker
from hey_reachy.links.mqtt.settings import MqttSettings

SUBSCRIBING_SECONDS = 2.0  # from its reading of the discovery messages
MOST_STATE_CHARS = 255  # Home Assistant's limit


def discovery_messages(settings: MqttSettings) -> dict[str, dict[str, Any]]:
    """Each entity's configuration, by its topic."""

    def shown(value: str) -> dict[str, str]:
        return {"state_topic": settings.status_topic, "value_template": f"{{{{ {value} }}}}"}

    def text_box(event: str) -> dict[str, str]:
        return {"command_template": f'{{"event": "{event}", "text": {{{{ value | tojson }}}}}}'}

    switch = {"payload_on": '{"event": "mute"}', "payload_off": '{"event": "unmute"}'}
    switch |= {"state_on": "ON", "state_off": "OFF"}
    last_reply = "value_json.reply if 'reply' in value_json else this.state"
    entities = {
        "Status": ("sensor", shown("value_json.status")),
        "Last reply": ("sensor", shown(last_reply)),
        "Presence": ("sensor", shown("value_json.presence")),
        "Mute": ("switch", switch | shown("'ON' if value_json.muted else 'OFF'")),
        "Stop": ("button", {"payload_press": '{"event": "stop"}'}),
        "Ask": ("text", text_box("ask")),
        "Say": ("text", text_box("say")),
    }
    node = re.sub(r"[^a-zA-Z0-9_-]", "_", f"hey_reachy_{settings.robot_name}")
    common: dict[str, Any] = {
        "qos": 1,
        "origin": {"name": "Hey Reachy", "sw_version": version("hey-reachy")},
        "device": {
            "identifiers": [node],
            "name": settings.robot_name,
            "manufacturer": "Pollen Robotics",
            "model": "Reachy Mini",
        },
    }
    if settings.availability_topic:
        common["availability_topic"] = settings.availability_topic
    messages = {}
    for name, (platform, options) in entities.items():
        key = name.lower().replace(" ", "_")
        commands = {} if platform == "sensor" else {"command_topic": settings.action_topic}
        topic = f"{settings.home_assistant_prefix}/{platform}/{node}/{key}/config"
        messages[topic] = {"name": name, "unique_id": f"{node}_{key}"} | commands | options | common
    return messages


class HomeAssistantOutput:
    """Its messages are retained, to outlast a restart of Home Assistant. Words are not."""

    def __init__(
        self,
        settings: MqttSettings,
        broker: Broker,
        runtime: Callable[[], dict[str, Any]],
        *,
        watches: bool,
    ) -> None:
        self._settings = settings
        self._broker = broker
        self._runtime = runtime
        self._watches = watches
        self._kept_reply = {"reply": ""} if settings.mqtt_trusted else {}
        self._asleep = True
        self._present: dict[str, int] = {}
        self._published: dict[str, Any] = {}
        self._call_off_greeting: Callable[[], None] = lambda: None
        if not broker.retains_availability:
            birth = f"{settings.home_assistant_prefix}/status"
            broker.subscribe(birth, lambda *_: self._greet_soon(), is_needed=False)

    def __call__(self, event: Event) -> None:
        reply = {}
        is_trusted = self._settings.mqtt_trusted
        match event:
            case BrokerConnected():
                self._published = {}
                for topic, configuration in discovery_messages(self._settings).items():
                    self._broker.publish(topic, json.dumps(configuration).encode(), retain=True)
                if not self._broker.retains_availability:
                    self._greet_soon()
            case WakeFinished() if event.reply and (is_trusted or event.source == "mqtt"):
                reply = {"reply": event.reply[:MOST_STATE_CHARS]}
            case WakeFinished(outcome=Outcome.DROPPED):
                return
            case SleepChanged():
                self._asleep = event.asleep
            case PresenceChanged():
                self._present[event.kind] = event.count
        if is_trusted:
            self._kept_reply, reply = reply or self._kept_reply, {}
        if self._broker.problem:
            return
        topic, status = self._settings.status_topic, self._status(event) | self._kept_reply
        if status != self._published:
            self._published = status
            self._broker.publish_latest(topic, json.dumps(status).encode())
        if reply:
            self._broker.publish(topic, json.dumps(status | reply).encode())

    def _greet_soon(self) -> bool:
        """Home Assistant has just started, or just met us, and so has missed our "online"."""
        self._call_off_greeting()
        self._call_off_greeting = after(SUBSCRIBING_SECONDS, self._broker.say_online)
        return True

    def _status(self, event: Event) -> dict[str, Any]:
        runtime = self._runtime()
        resting = "asleep" if self._asleep else "idle"
        # A wake's closing event comes just before the worker is free.
        is_busy = runtime["busy"] and not isinstance(event, WakeFinished)
        present = [kind for kind, count in self._present.items() if count]
        return {
            "status": "busy" if is_busy else resting,
            "presence": " and ".join(present) or "nobody" if self._watches else "off",
            "muted": runtime["muted"],
        }
