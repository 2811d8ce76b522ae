"""The settings of the broker and its topics."""

import re
from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from hey_reachy.core.addresses import Address
from hey_reachy.core.settings import AwsSettings, CommaList, File, Region, address_with, is_none


def _plain_topic(topic: str) -> str:
    if re.search(r"[+#\0]", topic):
        raise ValueError("should have no + or #")
    return topic


Topic = Annotated[str, AfterValidator(_plain_topic)]
BrokerAddress = Annotated[Address, address_with(mqtt=1883, mqtts=8883, ws=80, wss=443)]


class MqttSettings(AwsSettings):
    mqtt_url: BrokerAddress | None = None
    mqtt_trusted: bool = False
    iot_endpoint: Annotated[Address, address_with(https=443)] | None = None
    iot_region: Region | None = None
    iot_client_id: str | None = Field(None, max_length=100)
    iot_topic: Topic | None = None
    iot_group_topics: Annotated[tuple[Topic, ...], CommaList] = ()
    mqtt_max_age_seconds: float = Field(300, gt=0)
    iot_state_topic: Topic | None = None
    iot_availability_topic: Topic | None = None
    home_assistant: bool | None = None
    home_assistant_prefix: Topic = "homeassistant"
    iot_cert: File | None = None
    iot_key: File | None = None
    iot_ca: File | None = None

    @property
    def broker(self) -> Address | None:
        return self.mqtt_url or self.iot_endpoint

    @property
    def action_topic(self) -> str:
        return self.iot_topic or f"reachy/{self.robot_name}/action"

    @property
    def state_topic(self) -> str:
        return self.iot_state_topic or f"reachy/{self.robot_name}/state"

    @property
    def availability_topic(self) -> str | None:
        topic = self.iot_availability_topic or f"reachy/{self.robot_name}/availability"
        return None if is_none(topic) else topic

    @property
    def status_topic(self) -> str:
        return f"reachy/{self.robot_name}/status"

    @property
    def own_topics(self) -> tuple[str, ...]:
        availability = self.availability_topic or ""
        own = self.action_topic, self.state_topic, self.status_topic, availability
        return *own, *self.iot_group_topics

    def require_usable(self, topics: Iterable[str]) -> None:
        for each in topics if self.iot_endpoint else ():
            if each.count("/") > 7 or len(each.encode()) > 256:
                raise ValueError(
                    f"AWS IoT Core takes topics of up to 7 slashes and 256 bytes, not {each}"
                )

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if bool(self.iot_cert) != bool(self.iot_key):
            raise ValueError("IOT_CERT and IOT_KEY must be set together")
        if self.mqtt_url and self.iot_endpoint:
            raise ValueError("set MQTT_URL or IOT_ENDPOINT, not both")
        if {self.action_topic, *self.iot_group_topics} & set(self.own_topics[1:4]):
            raise ValueError(
                "IOT_TOPIC and IOT_GROUP_TOPICS must differ from IOT_STATE_TOPIC and the like"
            )
        self.require_usable(self.own_topics)
        return self
