"""The settings of the sensor tables."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from hey_reachy.core.settings import AllSettings, Lowered, Region, Settings, comma_list
from hey_reachy.links.mqtt.settings import MqttSettings


def _topic_filters(value: object) -> tuple[str, ...]:
    filters = comma_list(value)
    if not all(re.fullmatch(r"(?:(?:\+|[^/+#\0]*)/)*(?:[+#]|[^/+#\0]*)", each) for each in filters):
        raise ValueError(
            "should be topics with commas between, + for a whole level and # only last"
        )
    return filters


class LakeSettings(Settings):
    datalake_backend: Annotated[Literal["local", "lambda", "athena"], Lowered] = "local"
    sensor_topics: Annotated[tuple[str, ...], BeforeValidator(_topic_filters)] = ()
    sensor_retention_days: float = Field(365, ge=0, le=36_500)
    sensor_limit_mb: float = Field(5000, gt=0)
    datalake_stack: str = "iot-datalake"
    datalake_region: Region = "us-east-1"
    athena_catalog: str = ""
    athena_database: str = ""
    athena_workgroup: str = "primary"
    athena_output: str | None = Field(None, pattern=r"^s3://")

    athena_scan_limit_mb: float = Field(1000, gt=0)

    @property
    def lake_file(self) -> Path:
        return self.reachy_data_dir / "lake.duckdb"

    def check_beside(self, others: AllSettings) -> None:
        if self.sensor_topics and not others[MqttSettings].broker:
            raise ValueError("SENSOR_TOPICS needs a broker in MQTT_URL or IOT_ENDPOINT")
        others[MqttSettings].require_usable(self.sensor_topics)

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if self.datalake_backend == "athena" and not (self.athena_catalog and self.athena_database):
            raise ValueError("DATALAKE_BACKEND=athena needs ATHENA_CATALOG and ATHENA_DATABASE")
        return self


KINDS = (LakeSettings,)
