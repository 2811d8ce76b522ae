"""The robot's state, published to the state topic.

The broker may see the words that it sent, and the answers to them.
"""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Semaphore
from typing import Any

from hey_reachy.core.errors import Unavailable
from hey_reachy.core.events import (
    BrokerConnected,
    Event,
    MuteChanged,
    Outcome,
    PresenceChanged,
    ProfileChanged,
    Ready,
    ToolFinished,
    ToolUse,
    WakeFinished,
    WakeStarted,
    to_json,
)
from hey_reachy.devices.robot.connection import Robot
from hey_reachy.links.mqtt.broker import Broker
from hey_reachy.links.mqtt.settings import MqttSettings

log = logging.getLogger(__name__)

MAX_UNACKNOWLEDGED = 1000
# The only text of a message whose words the broker may not see. Numbers pass too.
NAMES_AND_IDS = (
    "trigger",
    "motion",
    "move",
    "emotion_name",
    "presence_kind",
    "profile",
    "request_id",
    "outcome",
)


@dataclass(eq=False, repr=False)
class MqttStateOutput:
    settings: MqttSettings
    broker: Broker
    robot: Robot
    runtime: Callable[[], dict[str, Any]]
    clip_address: Callable[[Event], str | None]
    _ready: bool = False
    _announced: bool = False
    _wake_is_brokers: bool = False
    _room: Semaphore = field(default_factory=lambda: Semaphore(MAX_UNACKNOWLEDGED))
    _last_sent: Future[Any] | None = None
    _robot_state: dict[str, Any] = field(default_factory=dict)

    def __call__(self, event: Event) -> None:
        self._ready = self._ready or isinstance(event, Ready)
        if isinstance(event, WakeStarted):
            self._wake_is_brokers = event.source == "mqtt"
        if self.broker.problem:
            return
        if isinstance(event, Ready | BrokerConnected) and self._ready and not self._announced:
            self._announced = True
            news: dict[str, Any] = {"trigger": "startup"}
        elif not (news := _news_in(event)):
            return
        # Reading the robot takes 20 ms. Drops come in floods, and move nothing.
        if news.get("outcome") != Outcome.DROPPED or not self._robot_state:
            self._robot_state = self.robot.state()
        if video_url := self.clip_address(event):
            news["video_url"] = video_url
        may_tell = self.settings.mqtt_trusted or self._is_brokers(event)
        self._publish(news if may_tell else _without_words(news))

    def flush(self) -> None:
        if self._last_sent and not self.broker.problem:
            try:
                self.broker.confirm(self._last_sent)
            except Unavailable as error:
                log.warning("MQTT: the last state message was lost. %s", error)

    def _is_brokers(self, event: Event) -> bool:
        """Whether a broker that is not trusted may have its words and pictures."""
        if isinstance(event, WakeFinished):  # which may be that of a request that never started
            return event.source == "mqtt"
        return self._wake_is_brokers and not isinstance(event, PresenceChanged)

    def _publish(self, news: dict[str, Any]) -> None:
        state = {
            **news,  # first, so that no argument that a model made up replaces a field
            "device": self.settings.robot_name,
            "ts": time.time(),
            **self._robot_state,
            "runtime": self.runtime(),
        }
        if not self._room.acquire(timeout=1):
            log.warning("MQTT: the broker is not taking messages, so a state message was dropped.")
            return
        self._last_sent = self.broker.publish(self.settings.state_topic, to_json(state).encode())
        self._last_sent.add_done_callback(lambda _: self._room.release())


def _without_words(news: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in news.items() if k in NAMES_AND_IDS or isinstance(v, int | float)}


def _news_in(event: Event) -> dict[str, Any]:
    match event:
        case ProfileChanged():
            return {"trigger": "profile", "profile": event.profile}
        case MuteChanged():
            return {"trigger": "mute"}
        case ToolFinished() if event.tool.ok:
            return _news_of(event.tool)
        case PresenceChanged() if event.count:
            return {
                "trigger": "presence",
                "presence_kind": event.kind,
                "presence_count": event.count,
                "presence_description": event.description,
            }
        case WakeFinished():
            return {
                "trigger": "reply",
                "request": event.request,
                "reply": event.reply,
                "request_id": event.request_id,
                "outcome": event.outcome,
            }
    return {}


def _news_of(use: ToolUse) -> dict[str, Any]:
    if use.kind == "motion":
        given = {name: value for name, value in use.input.items() if name not in NAMES_AND_IDS}
        named = {name: value for name, value in use.data.items() if name in NAMES_AND_IDS}
        return {**given, **named, "trigger": use.kind, "motion": use.name}
    return {**use.data, "trigger": use.kind} if use.kind in ("emotion", "vision") else {}
