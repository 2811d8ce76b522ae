"""Every setting, read once from the environment. docs/settings.md explains each."""

import re
from datetime import datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    DirectoryPath,
    Field,
    FilePath,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from hey_reachy.core.addresses import Address
from hey_reachy.core.errors import UsageError

APP_FOLDER = "hey-reachy"
DEFAULT_BEDROCK_MODEL = "amazon.nova-2-lite-v1:0"
# A model is called through the inference profile of the region's part of the world.
BEDROCK_PROFILES = {"us-": "us", "ca-": "us", "eu-": "eu", "ap-northeast-1": "jp"}
DAEMON_PORT = 8000
DEFAULT_ROBOT_NAME = "reachy_mini"


def _address(**ports: int) -> BeforeValidator:
    return BeforeValidator(lambda v: Address.parse(v, ports) if isinstance(v, str) else v)


def _plain_topic(topic: str) -> str:
    if re.search(r"[+#\0]", topic):
        raise ValueError("should have no + or #")
    return topic


def _topic_level(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,64}", name):
        raise ValueError("should be up to 64 letters, digits, dots, dashes or underscores")
    return name


def _comma_list(value: object) -> tuple[str, ...]:
    given = value if isinstance(value, tuple) else str(value).split(",")
    return tuple(filter(None, map(str.strip, given)))


def _hours(value: object) -> tuple[time, ...]:
    clock = r"([01]?\d|2[0-4])(?:[:.]([0-5]\d))?"
    if not (found := re.fullmatch(rf"{clock} *[-\u2013] *{clock}", str(value).strip())):
        raise ValueError("should look like 22:00-07:00")
    return tuple(time(int(found[n]) % 24, int(found[n + 1] or 0)) for n in (1, 3))


def _topic_filters(value: object) -> tuple[str, ...]:
    filters = _comma_list(value)
    if not all(re.fullmatch(r"(?:(?:\+|[^/+#\0]*)/)*(?:[+#]|[^/+#\0]*)", each) for each in filters):
        raise ValueError(
            "should be topics with commas between, + for a whole level and # only last"
        )
    return filters


def _keep_alive(value: object) -> int | str:
    """Ollama takes a number as seconds, and refuses the same number as text."""
    text = str(value).strip()
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    if not re.fullmatch(r"-?(?:\d+(?:\.\d+)?[smh])+", text):
        raise ValueError("should be seconds, a time such as 30m or 2h, or -1 for always")
    return text


Lowered = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
FromHome = BeforeValidator(lambda value: Path(value).expanduser())
Folder = Annotated[DirectoryPath, FromHome]
File = Annotated[FilePath, FromHome]
BackendName = Annotated[Literal["ollama", "bedrock", "openai"], Lowered]
Topic = Annotated[str, AfterValidator(_plain_topic)]
WebAddress = Annotated[Address, NoDecode, _address(http=80, https=443)]
OllamaAddress = Annotated[Address, NoDecode, _address(http=11434, https=443)]
DaemonAddress = Annotated[Address, NoDecode, _address(http=DAEMON_PORT)]
BrokerAddress = Annotated[Address, _address(mqtt=1883, mqtts=8883, ws=80, wss=443)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        frozen=True,
        env_ignore_empty=True,
        enable_decoding=False,
        allow_inf_nan=False,
        str_strip_whitespace=True,
        validate_by_name=True,
    )

    # The language model
    llm_backend: BackendName = "ollama"
    llm_fallback: BackendName | None = None
    daily_spend_limit_usd: float = Field(5, ge=0)
    daily_call_limit: int = Field(500, ge=0)
    ollama_host: OllamaAddress = Address("http", "localhost", 11434)
    ollama_model: str | None = Field(
        None, validation_alias=AliasChoices("ollama_model", "nemotron_model")
    )
    ollama_context_tokens: int = Field(8192, ge=2048)
    ollama_keep_alive: Annotated[int | str, BeforeValidator(_keep_alive)] = "1h"
    tool_calling: Annotated[Literal["auto", "native", "constrained"], Lowered] = "auto"
    bedrock_model_id: str | None = None
    aws_region: str = Field("us-east-1", pattern=r"^[a-z0-9-]+$")
    openai_base_url: WebAddress | None = None
    openai_model: str | None = None
    openai_api_key: SecretStr | None = None
    price_in_per_m: float | None = Field(None, ge=0)
    price_out_per_m: float | None = Field(None, ge=0)

    # One wake
    max_model_calls: int = Field(12, ge=1)
    max_tool_calls: int = Field(24, ge=1)
    wake_timeout_seconds: float = Field(120, gt=0, le=3600)
    emotion_prefix: str = "play emotion"
    reflexes: bool = True
    reflexes_file: File | None = None
    end_turn_early: bool = True

    # Between wakes
    session_memory: bool = True
    session_dir: Annotated[Path, FromHome] | None = None
    session_ttl: float = Field(300, ge=0)
    session_window: int = Field(40, ge=0)

    # The user's own tools
    autoload_external_tools: bool | None = None
    mcp_config: File | None = None
    tool_timeout_seconds: float = Field(30, gt=0, le=3600)
    max_offered_tools: int = Field(20, ge=13)
    reachy_mini_external_tools_directory: Folder | None = None

    # Profiles
    reachy_mini_custom_profile: str | None = None
    reachy_mini_external_profiles_directory: Folder | None = None
    locked_profile: str | None = None

    # The web page, and metrics
    ui: bool = False
    ui_host: str = "127.0.0.1"
    ui_port: int = Field(7860, ge=1, le=65535)
    ui_token: SecretStr | None = Field(None, min_length=16)
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = Field(None, ge=1, le=65535)

    # Hearing and speaking
    wake_phrase: str = "hey reachy"
    wake_sensitivity: float = Field(0.5, ge=0, le=1)
    wake_chime: bool = False
    listen_seconds: float = Field(8, gt=0, le=60)
    end_pause_seconds: float = Field(0.6, ge=0.2, le=5)
    conversation_mode: bool = False
    transcriber: Annotated[Literal["whisper", "vosk"], Lowered] = "whisper"
    whisper_model: str = "base.en"
    speech_hints: str = Field("", max_length=200)
    save_audio_dir: Annotated[Path, FromHome] | None = None
    vosk_model: Folder | None = None
    piper_voice: str = "en_US-ljspeech-medium"
    mic_dev: str | None = None
    reachy_audio_card: str | None = None
    audio_out: str | None = None

    # The robot
    reachy_host: DaemonAddress = Address("http", "localhost", DAEMON_PORT)
    robot_name: Annotated[str, AfterValidator(_topic_level)] = DEFAULT_ROBOT_NAME
    emotions_dir: Folder | None = None
    breathing: bool = True
    sleep_after_seconds: float = Field(600, ge=0)
    quiet_hours: Annotated[tuple[time, time], BeforeValidator(_hours)] | None = None
    extra_tools: Annotated[tuple[str, ...], BeforeValidator(_comma_list)] = ()

    # Seeing
    reachy_camera: str | None = None
    look_seconds: float = Field(3, gt=0, le=60)
    cosmos_model: str | None = None
    cosmos_port: int = Field(8077, ge=1, le=65535)
    cosmos_url: WebAddress | None = None
    ollama_vision_model: str | None = None
    face_track: bool = True
    idle_watch: bool = False
    idle_interval: float = Field(10, ge=0.1, le=3600)

    # Clips
    video_clips: bool = False
    video_fps: int = Field(15, ge=1, le=60)
    video_max_seconds: float = Field(120, gt=0, le=3600)
    video_clip_seconds: float = Field(30, gt=0, le=3600)
    video_limit_mb: float = Field(500, gt=0)
    s3_bucket: str | None = Field(None, pattern=r"^[A-Za-z0-9_.-]{3,255}$")
    presigned_url_expiry: int = Field(3600, ge=1, le=604_800)

    # MQTT
    mqtt_url: BrokerAddress | None = None
    mqtt_trusted: bool = False
    iot_endpoint: Annotated[Address, _address(https=443)] | None = None
    iot_region: str | None = Field(None, pattern=r"^[a-z0-9-]+$")
    iot_client_id: str | None = Field(None, max_length=100)
    iot_topic: Topic | None = None
    iot_group_topics: Annotated[tuple[Topic, ...], BeforeValidator(_comma_list)] = ()
    mqtt_max_age_seconds: float = Field(300, gt=0)
    iot_state_topic: Topic | None = None
    iot_availability_topic: Topic | None = None
    home_assistant: bool | None = None
    home_assistant_prefix: Topic = "homeassistant"
    iot_cert: File | None = None
    iot_key: File | None = None
    iot_ca: File | None = None

    # Sensor tables
    datalake_backend: Annotated[Literal["local", "lambda", "athena"], Lowered] = "local"
    sensor_topics: Annotated[tuple[str, ...], BeforeValidator(_topic_filters)] = ()
    sensor_retention_days: float = Field(365, ge=0, le=36_500)
    sensor_limit_mb: float = Field(5000, gt=0)
    datalake_stack: str = "iot-datalake"
    datalake_region: str = Field("us-east-1", pattern=r"^[a-z0-9-]+$")
    athena_catalog: str = ""
    athena_database: str = ""
    athena_workgroup: str = "primary"
    athena_output: str | None = Field(None, pattern=r"^s3://")
    athena_scan_limit_mb: float = Field(1000, gt=0)

    # Files
    reachy_data_dir: Annotated[Path, FromHome] = Field(
        default_factory=lambda: platformdirs.user_data_path(APP_FOLDER)
    )
    reachy_models_dir: Annotated[Path, FromHome] = Field(
        default_factory=lambda: platformdirs.user_cache_path(APP_FOLDER)
    )
    model_source: Annotated[Literal["auto", "huggingface", "none"], Lowered] = "auto"

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if self.llm_fallback == self.llm_backend:
            raise ValueError("LLM_FALLBACK must be another kind of back end than LLM_BACKEND")
        if "openai" in self.backends and not (self.openai_base_url and self.openai_model):
            raise ValueError("LLM_BACKEND=openai needs both OPENAI_BASE_URL and OPENAI_MODEL")
        if self.llm_backend == "bedrock" and self.tool_calling == "constrained":
            raise ValueError("TOOL_CALLING=constrained needs LLM_BACKEND=ollama or openai")
        if self.datalake_backend == "athena" and not (self.athena_catalog and self.athena_database):
            raise ValueError("DATALAKE_BACKEND=athena needs ATHENA_CATALOG and ATHENA_DATABASE")
        if self.sensor_topics and not self.broker:
            raise ValueError("SENSOR_TOPICS needs a broker in MQTT_URL or IOT_ENDPOINT")
        if bool(self.iot_cert) != bool(self.iot_key):
            raise ValueError("IOT_CERT and IOT_KEY must be set together")
        if self.mqtt_url and self.iot_endpoint:
            raise ValueError("set MQTT_URL or IOT_ENDPOINT, not both")
        if {self.action_topic, *self.iot_group_topics} & set(self.own_topics[1:4]):
            raise ValueError(
                "IOT_TOPIC and IOT_GROUP_TOPICS must differ from IOT_STATE_TOPIC and the like"
            )
        topics = (*self.own_topics, *self.sensor_topics) if self.iot_endpoint else ()
        if long := [each for each in topics if each.count("/") > 7 or len(each.encode()) > 256]:
            raise ValueError(
                f"AWS IoT Core takes topics of up to 7 slashes and 256 bytes, not {long[0]}"
            )
        return self

    @property
    def backends(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.llm_backend, self.llm_fallback)))

    @property
    def bedrock_model(self) -> str:
        near = (
            name for start, name in BEDROCK_PROFILES.items() if self.aws_region.startswith(start)
        )
        return self.bedrock_model_id or f"{next(near, 'global')}.{DEFAULT_BEDROCK_MODEL}"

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

    def is_quiet_now(self) -> bool:
        if not self.quiet_hours:
            return False
        (start, end), now = self.quiet_hours, datetime.now().time()
        return start <= now < end if start <= end else not end <= now < start

    @property
    def broker(self) -> Address | None:
        return self.mqtt_url or self.iot_endpoint

    @property
    def lake_file(self) -> Path:
        return self.reachy_data_dir / "lake.duckdb"

    @property
    def history_file(self) -> Path:
        folder = self.session_dir or self.reachy_data_dir / "sessions"
        return folder / f"{self.robot_name}.json"

    @property
    def mute_marker(self) -> Path:
        return self.reachy_data_dir / "muted"

    @property
    def log_folder(self) -> Path:
        return self.reachy_data_dir / "logs"

    @property
    def vision_server(self) -> Address:
        return self.cosmos_url or Address("http", "127.0.0.1", self.cosmos_port)


def is_none(setting: str | None) -> bool:
    """Whether a device setting says `none`, which switches that device off."""
    return setting is not None and setting.lower() == "none"


def load_settings(**flags: Any) -> Settings:
    """Read the environment. Command-line flags that are not None win over it."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        # Values stay out of the message: some are secrets.
        problems = [
            "".join(f"{str(name).upper()}: " for name in problem["loc"][:1])
            + problem["msg"].removeprefix("Value error, ")
            for problem in error.errors()
        ]
        raise UsageError(
            f"Wrong setting. {'; '.join(problems)}. Correct it in .env or the environment."
        ) from None
