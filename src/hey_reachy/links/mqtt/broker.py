"""One MQTT 5 connection, to AWS IoT Core or to any other broker.

awscrt runs every callback on its own I/O thread. Nothing there may wait.
"""

import hashlib
import logging
import os
import platform
import random
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from awscrt import exceptions, mqtt5

from hey_reachy.core.errors import Unavailable, UsageError
from hey_reachy.core.threads import Pacer, after
from hey_reachy.links.mqtt.clients import iot_core_client, plain_client
from hey_reachy.links.mqtt.settings import MqttSettings

log = logging.getLogger(__name__)

CONNECT_SECONDS = 5
ACK_SECONDS = 10
RESUBSCRIBE_SECONDS = 5
FILTERS_A_PACKET = 8  # the most that AWS IoT Core takes
MOST_PACKET_BYTES = 16 * 2**20  # a broker keeps a larger one to itself
IOT_CORE_PACKET_BYTES = 149_504
IOT_CORE_PAUSE_SECONDS = 1.1  # between an id's connections, and a topic's retained messages
KEEP_ALIVE_SECONDS = 30
KEEP_MISSED_SECONDS = 3600  # the most that AWS IoT Core allows by default

Handler = Callable[[str, bytes, int | None], bool]
"""Takes a topic, a payload and its seconds to live. False withholds the acknowledgement."""


def stable_client_id(settings: MqttSettings) -> str:
    """The same at every start, and different for each robot: a broker evicts a twin."""
    if settings.iot_client_id:
        return settings.iot_client_id
    machine_id = Path("/etc/machine-id")
    identity = (
        machine_id.read_text() if machine_id.is_file() else "",
        platform.node(),
        str(settings.reachy_data_dir.resolve()),
        settings.reachy_host.url,
    )
    return f"{settings.robot_name}-{hashlib.sha256(repr(identity).encode()).hexdigest()[:10]}"


class Broker:
    """Reconnects by itself, and subscribes again on every connection."""

    def __init__(
        self,
        settings: MqttSettings,
        client_id: str,
        *,
        keeps_missed: bool = False,
        availability_topic: str | None = None,
    ) -> None:
        """With `keeps_missed` the broker holds messages for us while we are away."""
        if settings.broker is None:
            raise UsageError("No broker is set. Set MQTT_URL, or IOT_ENDPOINT for AWS IoT Core.")
        self.address = settings.broker
        self.problem: str | None = "it has not answered"
        """Why the broker cannot be used right now, or None when it can."""
        self._handlers: dict[str, Handler] = {}
        self._keeps_missed = keeps_missed
        self._on_online: list[Callable[[], object]] = []
        self._settled = threading.Event()
        self._stopped = threading.Event()
        self._closing = False
        self._connection = 0
        self._was_started = self._was_named = False
        self._availability_topic = availability_topic
        self._optional_topics: set[str] = set()
        self._lasting_topics: set[str] = set()
        self.retains_availability = not settings.iot_endpoint  # there it needs a right of its own
        self._pause_seconds = IOT_CORE_PAUSE_SECONDS if settings.iot_endpoint else 0.0
        self._latest = Pacer(self._pause_seconds)
        options = mqtt5.ClientOptions(
            host_name=self.address.host,
            port=self.address.port,
            connect_options=mqtt5.ConnectPacket(
                client_id=client_id,
                keep_alive_interval_sec=KEEP_ALIVE_SECONDS,
                username=self.address.user,
                password=self.address.password,
                session_expiry_interval_sec=KEEP_MISSED_SECONDS if keeps_missed else 0,
                maximum_packet_size=IOT_CORE_PACKET_BYTES
                if settings.iot_endpoint
                else MOST_PACKET_BYTES,
                will=self._availability("offline"),
            ),
            session_behavior=mqtt5.ClientSessionBehaviorType[
                "REJOIN_ALWAYS" if keeps_missed else "CLEAN"
            ],
            # The default would queue state without bound while offline.
            offline_queue_behavior=mqtt5.ClientOperationQueueBehaviorType.FAIL_ALL_ON_DISCONNECT,
            # The default jitter may choose a pause under the least one.
            retry_jitter_mode=mqtt5.ExponentialBackoffJitterMode.DECORRELATED,
            min_reconnect_delay_ms=round(1000 * self._pause_seconds) or 500,
            max_reconnect_delay_ms=120_000 if settings.iot_endpoint else 5000,
            connack_timeout_ms=CONNECT_SECONDS * 1000,
            ping_timeout_ms=ACK_SECONDS * 1000,
            ack_timeout_sec=ACK_SECONDS,
            # Metrics are appended to the user name, which breaks password logins.
            disable_metrics=True,
            on_publish_callback_fn=self._received,
            on_lifecycle_event_connection_success_fn=self._connected,
            on_lifecycle_event_connection_failure_fn=self._refused,
            on_lifecycle_event_disconnection_fn=self._lost,
            on_lifecycle_event_stopped_fn=lambda _: self._stopped.set(),
        )
        build = iot_core_client if settings.iot_endpoint else plain_client
        try:
            self._client = build(settings, self.address, options)
        except (RuntimeError, ValueError, OSError) as error:
            raise UsageError(f"Cannot use IOT_CERT, IOT_KEY or IOT_CA: {error}") from error

    def subscribe(
        self, topic: str, handler: Handler, *, is_needed: bool = True, takes_retained: bool = False
    ) -> None:
        """Call this before `connect`. The topic may be a filter."""
        self._handlers[topic] = handler
        if not is_needed:
            self._optional_topics.add(topic)
        if takes_retained:
            self._lasting_topics.add(topic)

    def when_online(self, callback: Callable[[], object]) -> None:
        self._on_online.append(callback)

    def connect(self) -> None:
        """Return once subscribed, or once the first attempt has failed."""
        self._was_started = True
        self._client.start()
        if not self._settled.wait(CONNECT_SECONDS + 1):
            # The TLS library hides a refused certificate behind a delay of 10 s or more.
            plain = self.address.scheme in ("mqtt", "ws")
            untrusted = "" if plain else ", or its TLS certificate is not trusted (see IOT_CA)"
            self._offline(f"it did not answer in time{untrusted}")

    def reconnect(self) -> None:
        self._client.stop(mqtt5.DisconnectPacket())
        self._stopped.wait(CONNECT_SECONDS)
        self._stopped.clear()
        time.sleep(self._pause_seconds)
        self._client.start()

    def stop_receiving(self) -> None:
        self._handlers = {}

    def publish(self, topic: str, payload: bytes, *, retain: bool = False) -> Future[Any]:
        sent: Future[Any] = self._client.publish(_packet(topic, payload, retain=retain))
        return sent

    def publish_latest(self, topic: str, payload: bytes) -> None:
        """Retained. Of those that come faster than the broker takes them, the last is sent."""
        self._latest.run(partial(self.publish, topic, payload, retain=True))

    def say_online(self) -> None:
        if not (self.problem or self._closing) and (greeting := self._availability("online")):
            self._client.publish(greeting)

    def confirm(self, sent: Future[Any]) -> None:
        """Wait until the broker has accepted a publish."""
        try:
            reason = sent.result(ACK_SECONDS).puback.reason_code
        except (exceptions.AwsCrtError, TimeoutError) as error:
            raise Unavailable(f"{self.address.url} did not take the message: {error!r}") from error
        if _is_refusal(reason):
            raise Unavailable(f"{self.address.url} refused the message: {reason.name}.")

    def close(self) -> None:
        self._closing = True
        if not self._was_started:
            return
        if not self.problem and (farewell := self._availability("offline")):
            wait([self._client.publish(farewell)], timeout=2)
        self._client.stop(mqtt5.DisconnectPacket())
        self._stopped.wait(CONNECT_SECONDS)

    def _availability(self, word: str) -> mqtt5.PublishPacket | None:
        topic = self._availability_topic
        return _packet(topic, word.encode(), retain=self.retains_availability) if topic else None

    def _connected(self, _: mqtt5.LifecycleConnectSuccessData) -> None:
        if not self._handlers:
            self._online()
            return
        self._connection += 1
        self._subscribe(list(self._handlers), self._connection)

    def _subscribe(self, topics: list[str], connection: int) -> None:
        def answered(answer: Future[mqtt5.SubackPacket]) -> None:
            codes = [] if answer.exception() else answer.result().reason_codes
            granted = [t for t, code in zip(batch, codes, strict=False) if not _is_refusal(code)]
            refused = [topic for topic in batch if topic not in granted]
            for topic in self._optional_topics.intersection(refused):
                log.warning("MQTT: the broker refused the subscription to %s.", topic)
            if needed := [topic for topic in refused if topic not in self._optional_topics]:
                self._offline(f"it refused the subscription to {', '.join(needed)}")
                pause = RESUBSCRIBE_SECONDS * random.uniform(1, 3)
                after(pause, partial(self._subscribe, topics, connection))
            elif rest:
                self._subscribe(rest, connection)
            else:
                self._online()

        batch, rest = topics[:FILTERS_A_PACKET], topics[FILTERS_A_PACKET:]
        if connection == self._connection and not self._closing:
            wanted = [mqtt5.Subscription(topic, mqtt5.QoS.AT_LEAST_ONCE) for topic in batch]
            self._client.subscribe(mqtt5.SubscribePacket(wanted)).add_done_callback(answered)

    def _online(self) -> None:
        self.problem, self._was_named = None, False
        self.say_online()
        level = logging.DEBUG if self._keeps_missed else logging.INFO
        log.log(level, "MQTT: connected to %s.", self.address.url)
        for callback in self._on_online:
            callback()
        self._settled.set()

    def _refused(self, failure: mqtt5.LifecycleConnectFailureData) -> None:
        answer = failure.connack_packet
        self._offline(answer.reason_code.name if answer else failure.exception.message.rstrip("."))

    def _lost(self, _: object) -> None:
        self._connection += 1
        self._offline("the connection was lost")

    def _offline(self, problem: str) -> None:
        if not self._was_named and self._handlers and not self._closing:
            self._was_named = True
            log.warning(
                "MQTT: cannot use %s: %s. Check the broker, its address and the credentials. "
                "Retrying meanwhile.",
                self.address.url,
                problem,
            )
        self.problem = problem
        self._settled.set()

    def _received(self, data: mqtt5.PublishReceivedData) -> None:
        packet = data.publish_packet
        handler = next((h for each, h in self._handlers.items() if _fits(packet.topic, each)), None)
        if packet.retain and not any(_fits(packet.topic, each) for each in self._lasting_topics):
            # It would come again at every connection, and nobody knows how old it is.
            level = logging.DEBUG if self._keeps_missed else logging.WARNING
            log.log(level, "MQTT: ignored an old, retained message on %s.", packet.topic)
            return
        payload, expiry = bytes(packet.payload or b""), packet.message_expiry_interval_sec
        if handler and not handler(packet.topic, payload, expiry) and packet.qos:
            data.acquire_publish_acknowledgement_control()


def send_once(settings: MqttSettings, topic: str, payload: bytes, *subscribed: str) -> None:
    """On a connection of its own. With the assistant's id, the broker would evict the assistant."""
    with closing(Broker(settings, f"{stable_client_id(settings)}-{os.getpid()}")) as broker:
        for each in subscribed:
            broker.subscribe(each, lambda *_: True)
        broker.connect()
        if broker.problem:
            raise Unavailable(
                f"Cannot use {broker.address.url}: {broker.problem}. "
                "Check the broker, its address and the credentials."
            )
        broker.confirm(broker.publish(topic, payload))


def _packet(topic: str, payload: bytes, *, retain: bool) -> mqtt5.PublishPacket:
    qos = mqtt5.QoS.AT_LEAST_ONCE
    return mqtt5.PublishPacket(topic=topic, payload=payload, qos=qos, retain=retain)


def _fits(topic: str, topic_filter: str) -> bool:
    pattern = re.escape(topic_filter).replace(r"\+", "[^/]*").replace(r"/\#", "(?:/.*)?")
    return re.fullmatch(pattern.replace(r"\#", ".*"), topic) is not None


def _is_refusal(reason_code: int) -> bool:
    return reason_code >= 0x80
